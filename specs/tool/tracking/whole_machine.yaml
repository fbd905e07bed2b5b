about: A recording of all CPUs follows tasks that were there before it and tasks that start during it.
use: shared.yaml
requires: [cpu_wide]
# On some kernels, a second event that samples the same faults would corrupt the samples of other cases.
alone: true

recorder:
  run: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -a -B -m 1024
  may_lose: true
readers:
  lines: perf script -F comm,pid,tid,addr,ip,sym,dso --pid <main>,<child>,<late>
  top: perf report -n --sort comm,pid,dso,symbol --pid <main>,<child>,<late>

setup:
  - map: { name: heap, size: 4 pages }
  - map: { <<: $code, name: text, file: old, symbols: { before_fork: touch } }
  - fork:
      name: child
      steps: [rename: kid, post: ready, await: turn, touch: { region: heap+1 page, size: 1 page, in: text }]
  - map: { <<: $code, name: parents, at: text, file: new, symbols: { after_fork: touch } }
  - thread:
      name: worker
      steps:
        - rename: worker
        - post: ready
        - await: last_turn
        - fork: { name: late, steps: [touch: { region: heap+2 pages, size: 1 page, in: parents }] }
  - await: ready
  - await: ready

workload:
  - touch: { region: heap, size: 1 page, in: parents }
  - post: turn
  - wait: child
  - post: last_turn

expect:
  - printed: { by: lines, addr: heap }
    sequence:
      - { task: main, comm: main, symbol: after_fork, dso: new }
      - { task: child, comm: kid, symbol: before_fork, dso: old }
      - { task: late, comm: worker, symbol: after_fork, dso: new }
  - { printed: { by: top, symbol: before_fork }, is: { task: child, comm: kid, dso: old } }
  - { printed: { by: top, symbol: after_fork }, count: 2, all: { task: [main, late], dso: new } }
