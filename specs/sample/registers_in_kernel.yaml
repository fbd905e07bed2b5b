about: In a system call, regs_intr is the kernel's state, while regs_user and the stack are the caller's.
requires: [x86_64]

events:
  faults:
    event: minor-faults:k
    period: 1
    sample: [ip, regs_user, stack_user, regs_intr]
    sample_regs_user: [di, sp, ip, cs]
    sample_regs_intr: [sp, ip, cs]
    sample_stack_user: 8

workload:
  - map: { name: heap, size: 4K }
  - syscall: { call: uname, args: [heap] }

expect:
  - samples: faults
    is:
      regs_user: { abi: 2, di: heap+0, sp: stack, ip: syscall, cs: 0x33 }
      regs_intr: { abi: 2, sp: kernel, ip: ip, cs: 0x10 }
      stack_user: { dyn_size: 8, words: [stack] }
