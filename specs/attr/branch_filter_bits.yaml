about: The newest branch filter bits are valid, so a software event refuses them with EOPNOTSUPP and not with EINVAL.
since: "6.8"

definitions: [&branches { event: minor-faults:u, period: 1, sample: [branch_stack] }]

events:
  counters: { <<: *branches, branch_sample_type: 0x80008, fails: EOPNOTSUPP }
  # This uses the lowest unassigned bit. When a kernel assigns that bit, change to the next one.
  next: { <<: *branches, branch_sample_type: 0x100008, fails: EINVAL }
