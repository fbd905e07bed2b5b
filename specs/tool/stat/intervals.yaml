about: Each interval has the counts since the one before, and no total follows.
use: shared.yaml
requires: [breakpoints]
matrix: { format: $formats }

recorder: >-
  perf stat ${format.option} -I 40 --control fifo:<control> -p <main>
  -e minor-faults/name=faults/u,{mem:<heap+0xa8>:w:u,mem:<heap+0xb8>:w:u}

setup: [$heap, store: heap]
workload:
  - store: { region: heap+0xa8, times: 3 }
  - store: { region: heap+0xb8, times: 50 }
  - $boundary
  - touch: { region: heap+1 page, size: 7 pages }
  - store: { region: heap+0xb8, times: 400 }
  - $second_boundary

expect:
  - printed: recorder
    all: { elapsed: ">= 40ms" }
    cycle: [event: faults, event: "mem:*a8*", event: "mem:*b8*"]
  - printed: { event: "mem:*a8*", value: "> 0" }
    name: early
    sum: { value: 3 }
  - printed: { event: faults, value: "> 0" }
    all: { elapsed: "> early.last.elapsed" }
    sum: { value: 7 }
  - printed: { event: "mem:*b8*", value: "> 0" }
    all: { value: "<= 400" }
    sum: { value: 450 }
  - printed: { event: faults }
    increasing: elapsed
