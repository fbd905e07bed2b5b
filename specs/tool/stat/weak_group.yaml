about: A weak group with a member that cannot be opened is split, and its other members still count.
use: shared.yaml
requires: [breakpoints]

# The kernel refuses a breakpoint that is not aligned.
recorder: perf stat -x, -e {mem:<heap>:w:u,mem:<heap+8>:w:u,mem:<heap+33>/8:w:u,mem:<heap+16>:w:u}:W -- <workload>

setup: [$heap]
workload:
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 5 }
  - store: { region: heap+16, times: 11 }

expect:
  - printed: recorder
    sequence: [value: 3, value: 5, status: not supported, value: 11]
