about: A sample's user registers are the program's own, even if the interrupt arrives in the kernel.

events:
  sampled: { event: ibs_op//, period: 100_000, sample: [ip, regs_user], sample_regs_user: [val0, sp] }

workload:
  - spin: { loops: 15_000_000, regs: { val0: 77 } }

expect:
  - samples: { event: sampled, ip: [spin.loop, spin.branch] }
    count: ">= 20"
    share: { of: { regs_user.val0: 77 }, is: ">= 80%" }
  - samples: { event: sampled, ip: spin }
    name: own_stack
    none: { regs_user.sp: kernel }

known_bug:
  bug: ibs-kernel-registers
  expect:
    - samples: { event: sampled, ip: spin }
      any: { regs_user.sp: kernel }
  replaces: own_stack
