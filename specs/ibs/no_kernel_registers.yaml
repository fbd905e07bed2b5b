about: An event for user mode shows no register of the kernel, even if the interrupt arrives there.
requires: [hardware, ibs, ibs_mode_filter]

matrix:
  registers: [regs_intr, regs_user]

events:
  sampled: { event: ibs_op/swfilt/u, period: 50_000, sample: [ip, $registers], "sample_${registers}": [sp] }

workload:
  - spin: { loops: 15_000_000 }

expect:
  - samples: sampled
    count: ">= 20"
  - samples: sampled
    name: own_stack
    none: { "${registers}.sp": kernel }

known_bug:
  bug: ibs-kernel-registers
  expect:
    - samples: sampled
      any: { "${registers}.sp": kernel }
  replaces: own_stack
