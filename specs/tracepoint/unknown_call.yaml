about: A system call whose number is out of range does not fire the tracepoint of any valid system call.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fsyscalls%3A+Fix+perf+syscall+tracing+when+syscall_nr+%3D%3D+-1"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fsyscalls%3A+Ignore+numbers+outside+NR_syscalls%27+range"
hazardous_before: ["3.18"]

# These numbers are getsid's number plus a power of two.
per_arch:
  x86_64: { plus_4096: 4220, plus_2_to_the_29: 0x2000_007c }
  aarch64: { plus_4096: 4252, plus_2_to_the_29: 0x2000_009c }

events:
  enter: syscalls:sys_enter_getsid
  leave: syscalls:sys_exit_getsid

workload:
  - syscall: { call: 0xffff_ffff, fails: ENOSYS }
  - syscall: { call: $arch.plus_4096, fails: ENOSYS }
  - syscall: { call: $arch.plus_2_to_the_29, fails: ENOSYS }
  - syscall: { call: getsid, args: [0] }

expect:
  - { counter: enter, is: { value: 1 } }
  - { counter: leave, is: { value: 1 } }
