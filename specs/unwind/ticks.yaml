about: The registers and the stack of a timer's sample belong together, whichever instruction the tick lands on.
use: ../programs/shared.yaml

per_arch:
  x86_64: { registers: [fp, sp, pc] }
  aarch64: { registers: [fp, lr, sp, pc] }

events:
  ticks:
    event: cpu-clock:u
    period: 200000
    sample: [ip, regs_user, stack_user]
    sample_regs_user: $arch.registers
    sample_stack_user: 2K
    track: [mmap]

workload:
  - command: { run: [$frames.program, spin], cflags: $frames.cflags }

expect:
  - samples: { event: ticks, symbol: [inner_turn, outer_turn] }
    all:
      callchain_cut: absent
      user_callchain.0: ip
      callchain_symbols: { any_of: [starts_with: [inner_turn, outer_turn, spin, main], starts_with: [outer_turn, spin, main]] }
