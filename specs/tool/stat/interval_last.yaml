about: The end of the workload ends the last interval early.
use: shared.yaml
requires: [breakpoints]
matrix: { target: $targets }

recorder: perf stat -x, -I 25000 -e mem:<heap>:w:u ${target.is}

setup: [$heap]
workload:
  - mark: waiting
  - store: { region: heap, times: 3 }

expect:
  - printed: recorder
    is: { value: 3, elapsed: "< 25s" }
