about: --interval-count ends perf stat after that many intervals.
use: shared.yaml

recorder:
  run: perf stat -x, -I 15 --interval-count 2 -e minor-faults/name=faults/u,task-clock/name=clock/u -p <main>
  ends: 0

workload:
  - sleep: 60ms
  - mark: one
  - sleep: 60ms
  - mark: two
  - sleep: 60ms

expect:
  - printed: recorder
    each: event
    groups: 2
    count: 2
    first: { elapsed: ">= 15ms" }
    following: { elapsed: ">= previous.elapsed + 15ms" }
