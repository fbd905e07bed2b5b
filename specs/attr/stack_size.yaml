about: A user stack dump is a multiple of 8 bytes, and under 64K.

definitions: [&stack { event: dummy:u, period: 1, sample: [stack_user], ring: none }]

events:
  empty: { <<: *stack, sample_stack_user: 0 }
  word: { <<: *stack, sample_stack_user: 8 }
  largest: { <<: *stack, sample_stack_user: 65528 }
  odd: { <<: *stack, sample_stack_user: 9, fails: EINVAL }
  even: { <<: *stack, sample_stack_user: 10, fails: EINVAL }
  half_word: { <<: *stack, sample_stack_user: 12, fails: EINVAL }
  too_large: { <<: *stack, sample_stack_user: 65536, fails: EINVAL }
  not_sampled: { event: dummy:u, sample_stack_user: 65537 }
