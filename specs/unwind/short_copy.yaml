about: A copy of the stack that is too short for all the frames still has the innermost ones.
use: ../programs/shared.yaml

per_arch:
  x86_64: { registers: [fp, sp, pc] }
  aarch64: { registers: [fp, lr, sp, pc] }

events:
  hits:
    event: "mem:cell/4:w:u"
    period: 1
    sample: [ip, regs_user, stack_user]
    sample_regs_user: $arch.registers
    sample_stack_user: 512
    track: [mmap]

workload:
  - command: { run: [$frames.program, calls], cflags: $frames.cflags }

expect:
  - samples: hits
    is:
      stack_user.dyn_size: 512
      callchain_cut: stack_copy
      callchain_symbols: { starts_with: [write_cell, large_frame] }
