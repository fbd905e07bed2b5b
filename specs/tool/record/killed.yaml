about: When a signal kills the workload, perf finishes its file and then dies of the same signal.
use: shared.yaml

recorder:
  run: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d --timestamp-filename -- <workload>
  ends: SIGKILL
  output: perf.data.2*
readers:
  top: perf report -n --sort dso,symbol

ends: SIGKILL
workload:
  - map: { name: heap, size: 5 pages }
  - map: $text
  - touch: { region: heap, in: text }
  - kill: main

expect:
  - samples: { addr: heap }
    count: 5
  - records: EXIT
    is: { tid: main }
  - printed: { by: top, symbol: fill }
    is: { samples: 5, dso: lib }
