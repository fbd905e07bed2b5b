about: On Intel, the events of a group must use the same branch filter, and call-stack mode cannot be combined with a branch type.
requires: [pebs, lbr_call_stack]

events:
  calls: &calls
    { event: "cycles:u", period: 200_003, sample: [branch_stack], branch_sample_type: [any_call, user], start: disabled }
  same_filter: { <<: *calls, group: calls }
  other_filter: { <<: *calls, branch_sample_type: [cond, user], group: calls, fails: EINVAL }
  stack_and_kind: { <<: *calls, branch_sample_type: [call_stack, cond, user], fails: EINVAL }

snapshot: none
