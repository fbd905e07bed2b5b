about: -p follows every thread of a process and their children, and -t follows only the threads that it names.
use: shared.yaml

matrix:
  target:
    process:
      flags: -p <main>
      opens: { task: [main, worker], cpu: 0..8191, inherit: true }
      threads: 2
      sampled: { addr: [of_main, of_worker, of_late, of_child], time: present }
      samples: 18
    threads:
      flags: -t <worker>,<helper>
      opens: { task: [worker, helper], cpu: 0..8191, inherit: false }
      threads: 2
      sampled: { addr: [of_worker, of_helper], time: present }
      samples: 8
    # A thread takes precedence over -a.
    inheriting_thread:
      flags: -t <worker> --inherit -a
      opens: { task: [worker], cpu: 0..8191, inherit: true }
      threads: 1
      sampled: { addr: [of_worker, of_late, of_child], time: present }
      samples: 16
    ring_per_thread:
      flags: -p <peer>,<main> --per-thread
      opens: { task: [main, worker, peer, helper], cpu: -1, inherit: false }
      threads: 4
      sampled: { addr: [of_main, of_worker, of_peer, of_helper], time: absent }
      samples: 14

setup: $waiting

recorder: >-
  perf record --no-bpf-event -c 1 -d -m 24K ${target.flags} -e '{minor-faults/name=lead/,faults/name=member/}:u'
readers:
  lines: perf script -F comm,pid,tid,event,addr,ip,sym,dso
  top: perf report -n --sort comm,dso,symbol

workload: $released

expect:
  - opens: { used: true }
    all: { <<: $target.opens, enable_on_exec: false }
  - opens: lead
    name: leaders
    each: task
    groups: $target.threads
    distinct: [cpu]
    all: { disabled: true, leader: absent }
  - opens: member
    count: leaders.count
    all: { disabled: false, leader: lead }
  # Rings are rounded up to a power of two, and every event that has none is redirected to one.
  - mmaps: {}
    name: rings
    all: { event: lead, len: 9 pages, prot: rw }
  - ioctls: { request: SET_OUTPUT }
    count: 2 * leaders.count - rings.count
  - ioctls: { request: ENABLE }
    count: leaders.count
    all: { event: lead }
  - samples: { ip: touch }
    each: event
    groups: 2
    count: $target.samples
    distinct: [addr]
    all: { <<: $target.sampled, cpu: absent }
  - printed: { by: lines, symbol: touch }
    count: 2 * ${target.samples}
    all: { dso: workload, comm: [main, worker, peer, helper] }
  - printed: lines
    agrees: true
  - printed: top
    agrees: true
