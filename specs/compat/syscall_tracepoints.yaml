about: A 32-bit system call hits raw_syscalls with its own number, and no tracepoint of the 64-bit call with its name or its number.
use: ../programs/shared.yaml

# The number 64 is getppid in a 32-bit task, and semget in a 64-bit one.
events:
  raw: { event: raw_syscalls:sys_enter, filter: id == 64 }
  same_name: syscalls:sys_enter_getppid
  same_number: syscalls:sys_enter_semget

workload:
  - syscall: { call: getppid }
  - command: { run: [$tasks, getppid=2], cflags: $ia32.cflags }

expect:
  - { counter: raw, is: { value: 2 } }
  - { counter: same_name, is: { value: 1 } }
  - { counter: same_number, is: { value: 0 } }
