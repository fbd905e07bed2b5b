about: A branch filter must name a known kind of branch, and software events support none.

definitions: [&branches { event: minor-faults:u, period: 1, sample: [branch_stack] }]

events:
  empty: { <<: *branches, branch_sample_type: 0, fails: EINVAL }
  only_a_mode: { <<: *branches, branch_sample_type: [user], fails: EINVAL }
  unknown: { <<: *branches, branch_sample_type: 0x40000008, fails: EINVAL }
  faults: { <<: *branches, branch_sample_type: [any], fails: EOPNOTSUPP }
  cpu_clock: { <<: *branches, event: cpu-clock:u, branch_sample_type: [any, user], fails: EOPNOTSUPP }
  task_clock: { <<: *branches, event: task-clock:u, branch_sample_type: [any_call], fails: EOPNOTSUPP }
  breakpoint: { <<: *branches, event: "mem:alpha:x:u", branch_sample_type: [any], fails: EOPNOTSUPP }
  not_sampled: { event: minor-faults:u, branch_sample_type: 0x40000008 }
