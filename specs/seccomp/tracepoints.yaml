about: A system call that a filter refuses does not hit its entry tracepoint.
use: ../programs/shared.yaml
requires: [seccomp]

events:
  entries: syscalls:sys_enter_getppid

workload:
  - command: { run: [$tasks, getppid=1, $refuse_calls, getppid=2], cflags: $native.cflags }

expect:
  - { counter: entries, is: { value: 1 } }
