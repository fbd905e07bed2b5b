about: In a system call, regs_intr is the kernel's state, while regs_user and the stack are the caller's.

# One more register that shows the mode, and the word at the top of the caller's stack.
per_arch:
  x86_64: { mode: cs, user: { cs: 0x33 }, kernel: { cs: 0x10 }, top: stack }
  aarch64: { mode: lr, user: { lr: enter }, kernel: { lr: "!= enter" }, top: 0 }

events:
  faults:
    event: minor-faults:k
    period: 1
    sample: [ip, regs_user, stack_user, regs_intr]
    sample_regs_user: [arg0, sp, pc, $arch.mode]
    sample_regs_intr: [sp, pc, $arch.mode]
    sample_stack_user: 8

workload:
  - map: { name: heap, size: 1 page }
  - syscall: { call: uname, args: [heap] }

expect:
  - samples: faults
    is:
      regs_user: { <<: $arch.user, abi: 2, arg0: heap+0, sp: stack, pc: syscall }
      regs_intr: { <<: $arch.kernel, abi: 2, sp: kernel, pc: ip }
      stack_user: { dyn_size: 8, words: [$arch.top] }

snapshot: { fields: [cpumode, ip, regs_user.arg0, regs_user.sp, regs_user.pc, regs_intr.sp, regs_intr.pc, stack_user.dyn_size] }
