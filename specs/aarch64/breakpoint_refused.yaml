about: A breakpoint needs one kind, a length from 1 to 8, and a user address without a tag.
requires: [aarch64, breakpoints]

definitions: [&raw { type: 5, exclude_kernel: true, bp_type: 2, bp_addr: 0x10000, bp_len: 4 }]

events:
  valid: { <<: *raw }
  # The kernel takes any of these lengths to mean one instruction.
  long_execute: { <<: *raw, bp_type: 4, bp_len: 8 }
  no_kind: { <<: *raw, bp_type: 0, fails: EINVAL }
  write_and_execute: { <<: *raw, bp_type: 6, fails: EINVAL }
  no_length: { <<: *raw, bp_len: 0, fails: EINVAL }
  length_9: { <<: *raw, bp_len: 9, fails: EINVAL }
  length_16: { <<: *raw, bp_len: 16, fails: EINVAL }
  tagged: { <<: *raw, bp_addr: 0x2a00_0000_0001_0000, fails: EINVAL }
