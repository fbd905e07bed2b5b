about: The modifiers u and k split the faults of a task between user mode and the kernel, also on a whole group.
use: shared.yaml
requires: [kernel_events]

recorder: >-
  perf stat -x, -p <main> -e minor-faults,minor-faults:u,minor-faults:k,minor-faults:uk,minor-faults:uD
  -e {page-faults,minor-faults}:k,{page-faults:k,minor-faults}:u

setup: [$heap]
workload:
  - touch: { region: heap, size: 7 pages }
  # The kernel takes one fault when it writes the result.
  - syscall: { call: uname, args: [heap+16 pages] }
  - syscall: { call: uname, args: [heap+32 pages] }

expect:
  - printed: recorder
    sequence: [value: 9, value: 7, value: 2, value: 9, value: 7, value: 2, value: 2, value: 9, value: 7]
  - opens: { used: true, pinned: true }
    is: { exclude_kernel: true }
