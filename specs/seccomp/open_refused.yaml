about: A filter can refuse perf_event_open, even in a 32-bit task, where the call has the number of x86-64's unfiltered uprobe call.
use: ../programs/shared.yaml
requires: [seccomp, breakpoints, $abi.needs]

matrix:
  abi: { native: $native, ia32: $ia32 }

events:
  writes: $on_cell

# The program exits with the errno.
workload:
  - command: { run: [$tasks, work=1, $refuse_calls, work=2, open_own, work=4], cflags: $abi.cflags, ends: 77 }

expect:
  - { counter: writes, is: { value: 3 } }
