about: --pre and --post run around each run of the command.
use: shared.yaml
requires: [breakpoints]

recorder: >-
  perf stat -x, -r 2 -e mem:<heap>:w:u --pre 'echo pre >> order' --post 'echo post >> order'
  -- sh -c 'echo run >> order; exec "$@"' sh <workload>
readers:
  order: cat order

workload:
  - $heap
  - store: { region: heap, times: 7 }

expect:
  - printed: recorder
    is: { value: 7 }
  - printed: order
    sequence: [line: pre, line: run, line: post, line: pre, line: run, line: post]
