about: A system call whose number is outside the table counts for no call's own tracepoint.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fsyscalls%3A+Fix+perf+syscall+tracing+when+syscall_nr+%3D%3D+-1"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fsyscalls%3A+Ignore+numbers+outside+NR_syscalls%27+range"
requires: [x86_64]
hazardous_before: ["3.18"]

events:
  enter: syscalls:sys_enter_getsid
  leave: syscalls:sys_exit_getsid

workload:
  - syscall: { call: 0xffff_ffff, fails: ENOSYS }
  # These are the number of getsid, plus 4096 and plus 2 to the 29th.
  - syscall: { call: 4220, fails: ENOSYS }
  - syscall: { call: 0x2000_007c, fails: ENOSYS }
  - syscall: { call: getsid, args: [0] }

expect:
  - { counter: enter, is: { value: 1 } }
  - { counter: leave, is: { value: 1 } }
