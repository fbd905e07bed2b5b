about: A sample taken in a system call has the registers and the stack with which the task entered the kernel.
use: ../programs/shared.yaml

per_arch:
  x86_64: { registers: [fp, sp, pc] }
  aarch64: { registers: [fp, lr, sp, pc] }

events:
  switches:
    event: context-switches:k
    period: 1
    sample: [ip, callchain, regs_user, stack_user]
    exclude_callchain_user: true
    sample_regs_user: $arch.registers
    sample_stack_user: 16K
    track: [mmap]
    # On a busy machine, the task may be preempted any number of times.
    ring: 1024

workload:
  - command: { run: [$frames.program, sleep], cflags: $frames.cflags }

expect:
  # Code that runs before main may have no unwind table, so only whole stacks are selected.
  - samples: { event: switches, callchain_cut: absent, callchain_symbols: { contains: doze } }
    all:
      callchain.0: KERNEL
      user_callchain: { contains: large_frame }
      callchain_symbols: { contains: main, ends_with: [_start] }
