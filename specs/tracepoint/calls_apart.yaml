about: Closing the last event on one system call's tracepoint does not affect other system calls, and that tracepoint can be opened again.

# Any other event on these calls would keep them registered.
alone: true

events:
  enter: syscalls:sys_enter_getsid
  leave: syscalls:sys_exit_getsid
  other_enter: syscalls:sys_enter_getpgid
  other_leave: syscalls:sys_exit_getpgid
  again: syscalls:sys_enter_getsid

definitions: [&both [syscall: { call: getsid, args: [0] }, syscall: { call: getpgid, args: [0] }]]

workload:
  - *both
  - [close: enter, close: other_leave]
  - *both
  - open: [again]
  - *both

expect:
  - { counter: enter, is: { value: 1 } }
  - { counter: other_leave, is: { value: 1 } }
  - { counter: leave, is: { value: 3 } }
  - { counter: other_enter, is: { value: 3 } }
  - { counter: again, is: { value: 1 } }
