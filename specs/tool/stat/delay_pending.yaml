about: Nothing is counted before the delay of -D has passed.
use: shared.yaml
requires: [breakpoints]
matrix: { target: $targets }

# The signal at the end of the workload cuts the delay short.
recorder: perf stat -x, -D 25000 -e mem:<heap>:w:u,{mem:<heap+8>:w:u,mem:<heap+16>:w:u} ${target.is}

setup: [$heap]
workload:
  - mark: waiting
  - store: { region: heap, times: 3, stride: 8 }

expect:
  - printed: recorder
    count: 3
    all: { value: [absent, 0] }
  - opens: { used: true, leader: absent }
    all: { disabled: true, enable_on_exec: false }
