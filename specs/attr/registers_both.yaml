about: When both sets of registers are sampled, each mask is checked.
requires: [x86_64]

definitions: [&regs { event: dummy:u, period: 1, sample: [regs_user, regs_intr] }]

events:
  valid: { <<: *regs, sample_regs_user: [ax], sample_regs_intr: [bx] }
  bad_user: { <<: *regs, sample_regs_user: [ds], sample_regs_intr: [bx], fails: EINVAL }
  bad_intr: { <<: *regs, sample_regs_user: [ax], sample_regs_intr: [ds], fails: EINVAL }
