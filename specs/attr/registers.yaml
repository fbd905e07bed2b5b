about: A register mask must name at least one register, and only ones that a 64-bit kernel saves.
requires: [x86_64]

matrix:
  kind: [user, intr]

definitions: [&regs { event: dummy:u, period: 1, sample: ["regs_${kind}"] }]

events:
  lowest: { <<: *regs, "sample_regs_${kind}": [ax] }
  highest: { <<: *regs, "sample_regs_${kind}": [r15] }
  all: { <<: *regs, "sample_regs_${kind}": 0xff0fff }
  empty: { <<: *regs, "sample_regs_${kind}": 0, fails: EINVAL }
  ds: { <<: *regs, "sample_regs_${kind}": [ax, ds], fails: EINVAL }
  es: { <<: *regs, "sample_regs_${kind}": [ax, es], fails: EINVAL }
  fs: { <<: *regs, "sample_regs_${kind}": [ax, fs], fails: EINVAL }
  gs: { <<: *regs, "sample_regs_${kind}": [ax, gs], fails: EINVAL }
  after_r15: { <<: *regs, "sample_regs_${kind}": 0x1000000, fails: EINVAL }
  before_xmm: { <<: *regs, "sample_regs_${kind}": 0x80000000, fails: EINVAL }
  # This mask is valid, but only some hardware can provide these registers.
  xmm0: { <<: *regs, "sample_regs_${kind}": 0x300000000, fails: EOPNOTSUPP }
  not_sampled: { event: dummy:u, period: 1, "sample_regs_${kind}": [ds] }
