about: perf stat report reads the counts of perf stat record from a pipe.
use: shared.yaml
requires: [breakpoints]

recorder: perf stat record -o - -e mem:<heap>:w:u,minor-faults/name=faults/u,mem:<heap+8>:w:u -- <workload>
readers:
  again: perf stat report -i -

workload:
  - $heap
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 5 }

expect:
  - printed: { by: again, event: { not: time elapsed } }
    sequence: [{ event: "mem:*", value: 3 }, { event: faults, value: "> 0" }, { event: "mem:*", value: 5 }]
