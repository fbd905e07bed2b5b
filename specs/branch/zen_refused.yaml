about: On AMD, a branch stack has no call-stack mode and no filter for transactions, and cannot leave out flags or cycles.
requires: [branch_stack, zen]

matrix:
  bit: [call_stack, in_tx, no_tx, abort_tx, no_flags, no_cycles]

events:
  plain: &plain { event: "cycles:u", period: 200_003, sample: [branch_stack], branch_sample_type: [any, user], start: disabled }
  refused: { <<: *plain, branch_sample_type: [any, user, $bit], fails: EOPNOTSUPP }

snapshot: none
