about: The newest bits of a branch filter pass the attr's checks, so a software event refuses them as unsupported.
since: "6.8"

definitions: [&branches { event: minor-faults:u, period: 1, sample: [branch_stack] }]

events:
  counters: { <<: *branches, branch_sample_type: 0x80008, fails: EOPNOTSUPP }
  # The first free bit. When a kernel gives it a meaning, move on to the next.
  next: { <<: *branches, branch_sample_type: 0x100008, fails: EINVAL }
