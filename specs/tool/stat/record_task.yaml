about: perf stat report prints the counts that perf stat record saved for a command.
use: shared.yaml
requires: [breakpoints]

recorder: perf stat record -o perf.data -e mem:<heap>:w:u,mem:<heap+8>:w:u,{minor-faults:u,task-clock:u} -- <workload>
readers:
  again: perf stat report
  csv: perf stat -x, report

workload:
  - $heap
  - store: { region: heap, times: 3 }
  - fork: { name: child, steps: [touch: heap, store: { region: heap+8, times: 5 }] }

expect:
  - printed: { by: recorder, event: "minor-faults*" }
    name: faults
  - printed: { by: recorder, event: "task-clock*" }
    name: clock
  - printed: { by: recorder, event: time elapsed }
    name: wall
  - printed: { event: ["mem:*", "*-*"] }
    each: by
    groups: 3
    sequence:
      - { event: "mem:*", value: 4 }
      - { event: "mem:*", value: 5 }
      - { event: "minor-faults*", value: faults.first.value }
      - { event: "task-clock*", value: clock.first.value }
  - printed: { by: again, event: time elapsed }
    is: { value: wall.first.value }
  - records: STAT
    count: 4

known_bug: $unreadable_file
