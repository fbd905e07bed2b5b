about: A sample of user code has a copy of the user stack, with or without the registers.

matrix:
  registers: { with: [regs_user], without: [] }

events:
  sampled:
    { event: ibs_op//, period: 400_000, sample: [ip, $registers, stack_user], sample_regs_user: [sp], sample_stack_user: 64 }

workload:
  - spin: { loops: 15_000_000, depth: 8 }

expect:
  - samples: { event: sampled, ip: spin }
    count: ">= 5"
    share: { of: { stack_user: { size: 64, dyn_size: 64 } }, is: ">= 80%" }
