about: IBS refuses an event that has no period, sets an unknown bit, asks for branches, or excludes the host, guests or the idle task.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  plain: &plain { event: "${unit}//", period: 200_000, start: disabled }
  counting: { event: "${unit}//", fails: EINVAL }
  unknown_bit: { <<: *plain, config: 0x4000_0000, fails: EINVAL }
  enable_bit: { <<: *plain, config: 0x1_0000_0002_0000, fails: EINVAL }
  branches: { <<: *plain, sample: [branch_stack], branch_sample_type: [any], fails: EOPNOTSUPP }
  no_host: { <<: *plain, exclude_host: true, fails: EINVAL }
  no_guests: { <<: *plain, exclude_guest: true, fails: EINVAL }
  no_idle: { <<: *plain, exclude_idle: true, fails: EINVAL }
