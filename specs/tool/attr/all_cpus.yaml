about: Without a target, events follow every task, and a dummy event tracks from before the scan of /proc.
use: shared.yaml
requires: [cpu_wide]
alone: true

setup: $waiting

recorder:
  run: perf record --no-bpf-event -B --num-thread-synthesize 3 -c 1 -d -m 4M -e minor-faults/name=faults/u
  may_lose: true
readers:
  lines: perf script -F comm,pid,tid,cpu,event,addr,ip,sym,dso --pid <main>,<peer>

workload: $released

expect:
  - opens: { used: true }
    all: { pid: -1, cpu: 0..8191, enable_on_exec: false, sample: { contains: cpu } }
  - opens: faults
    distinct: [cpu]
    all: { disabled: true }
  - attr: faults
    is: $tracks_nothing
  - attr: { config: 9 }
    is: { <<: $tracks, mmap_data: true, disabled: false }
  - samples: { task: [main, worker, peer, helper, late, child], ip: touch }
    count: 27
    distinct: [addr]
  - records: { type: FORK, from_perf: true, tid: [worker, peer, helper] }
    count: 3
  - records: { type: FORK, tid: worker }
    is: { pid: main, ppid: main, ptid: main }
  - records: { type: FORK, tid: peer }
    is: { pid: peer, ppid: main, ptid: main }
  - records: { type: FORK, tid: helper }
    is: { pid: peer, ppid: peer, ptid: peer }
  - records: { type: MMAP2, pid: [main, peer], addr: of_main }
    count: 2
    distinct: [pid]
  - printed: { by: lines, symbol: touch, task: helper }
    count: 5
    all: { comm: helper, dso: workload }
  - printed: { by: lines, symbol: touch, task: [worker, late] }
    count: 9
    all: { comm: worker, dso: workload }
