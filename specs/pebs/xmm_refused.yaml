about: XMM registers are refused for an event that is not precise, and among the user registers.
requires: [pebs, adaptive_pebs]

events:
  imprecise:
    { event: "cycles:u", period: 100_003, sample: [regs_intr], sample_regs_intr: [xmm0_lo, xmm0_hi], fails: EINVAL }
  user:
    { event: "cycles:upp", period: 100_003, sample: [regs_user], sample_regs_user: [xmm0_lo, xmm0_hi], fails: EINVAL }
