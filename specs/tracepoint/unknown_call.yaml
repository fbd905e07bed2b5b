about: A system call whose number is out of range does not fire the tracepoint of any valid system call.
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
  # These numbers are getsid's number plus 4096, and getsid's number plus 2^29.
  - syscall: { call: 4220, fails: ENOSYS }
  - syscall: { call: 0x2000_007c, fails: ENOSYS }
  - syscall: { call: getsid, args: [0] }

expect:
  - { counter: enter, is: { value: 1 } }
  - { counter: leave, is: { value: 1 } }
