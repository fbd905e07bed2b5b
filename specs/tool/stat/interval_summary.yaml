about: --summary adds the total of the intervals, for the counts and for the times.
use: shared.yaml
requires: [breakpoints]
matrix:
  mode:
    started: { options: "-- <workload>", label: "summary,*" }
    attached: { options: "--no-csv-summary -p <main>", label: { not: "summary*" } }

recorder: >-
  perf stat -x, -I 40 --control fifo:<control> --summary
  -e mem:<heap>:w:u,{mem:<heap+8>:w:u,mem:<heap+16>:w:u} ${mode.options}

setup: [$heap]
workload:
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 7 }
  - $boundary
  - store: { region: heap, times: 450 }
  - store: { region: heap+16, times: 1 }
  - $second_boundary

expect:
  - printed: { by: recorder, elapsed: present, value: present }
    name: parts
    sum: { value: 461 }
    all: { running: 10000 }
  - printed: { by: recorder, elapsed: absent }
    sequence: [value: 453, value: 7, value: 1]
    all: { line: $mode.label, running: 10000 }
    sum: { time_running: parts.sum.time_running }
