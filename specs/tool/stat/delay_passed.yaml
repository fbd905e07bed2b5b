about: The counters start once the delay of -D has passed.
use: shared.yaml
requires: [breakpoints]
matrix: { target: $targets }

recorder: perf stat -x, -D 30 -e mem:<heap>:w:u,{mem:<heap+8>:w:u,mem:<heap+16>:w:u} ${target.is}

setup: [$heap]
workload:
  - mark: waiting
  - sleep: 150ms
  - mark: counting
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 5 }

expect:
  - printed: $breakpoints
    sequence: [value: 3, value: 5, value: 0]
  - opens: { used: true }
    name: opened
  - ioctls: { request: ENABLE }
    all: { time: ">= opened.last.time + 30ms" }
