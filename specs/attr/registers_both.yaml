about: When both sets of registers are sampled, each mask is checked.

# A register that the kernel cannot sample.
per_arch:
  x86_64: [ds]
  aarch64: 0x2_0000_0000

definitions: [&regs { event: dummy:u, period: 1, sample: [regs_user, regs_intr] }]

events:
  valid: { <<: *regs, sample_regs_user: [arg0], sample_regs_intr: [val0] }
  bad_user: { <<: *regs, sample_regs_user: $arch, sample_regs_intr: [val0], fails: EINVAL }
  bad_intr: { <<: *regs, sample_regs_user: [arg0], sample_regs_intr: $arch, fails: EINVAL }
