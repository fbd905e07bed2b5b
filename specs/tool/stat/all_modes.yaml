about: --all-user and --all-kernel choose the mode of every event.
use: shared.yaml
requires: [kernel_events]
matrix:
  mode:
    user: { option: --all-user, faults: 7 }
    kernel: { option: --all-kernel, faults: 1 }

recorder: perf stat -x, ${mode.option} -e minor-faults,{page-faults,minor-faults} -p <main>

setup: [$heap]
workload:
  - touch: { region: heap, size: 7 pages }
  - syscall: { call: uname, args: [heap+16 pages] }

expect:
  - printed: recorder
    count: 3
    all: { value: $mode.faults }
