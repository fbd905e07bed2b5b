about: XMM registers are refused where a PEBS record has no room for them.
requires: [pebs, fixed_pebs]

events:
  precise:
    { event: "cycles:upp", period: 100_003, sample: [regs_intr], sample_regs_intr: [xmm0_lo, xmm0_hi], fails: EINVAL }
