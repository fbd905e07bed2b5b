about: perf stat ends with the status of its command, and still prints the counts.
use: shared.yaml
requires: [breakpoints]

recorder:
  run: perf stat -x, -e mem:<heap>:w:u -- sh -c '"$@"; exit 3' sh <workload>
  ends: 3
readers:
  repeated: { run: "perf stat -x, -r 2 -e minor-faults/name=faults/u -- sh -c 'exit 5'", ends: 5 }
  missing: { run: "perf stat -x, -e minor-faults/name=faults/u -- ./missing", ends: [1, 255] }
  killed: { run: "perf stat -x, -e minor-faults/name=faults/u -- sh -c 'kill -9 $$'", ends: [0, 137] }

workload:
  - $heap
  - store: { region: heap, times: 7 }

expect:
  - printed: recorder
    is: { value: 7 }
  - printed: { by: [repeated, killed] }
    count: 2
    all: { value: "> 0" }
  - printed: missing
    count: 0
  - messages: missing
    any: { line: "*No such file or directory*" }
  - messages: killed
    any: { line: "sh: Killed" }
