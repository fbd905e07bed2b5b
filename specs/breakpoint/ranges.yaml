about: A breakpoint may watch any user address, and the kernel checks all 64 bits of its length against what the CPU supports.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Make+bp_len+type+to+u64+generic+across+the+arch"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw-breakpoints%3A+Accept+breakpoints+on+NULL+address"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%3A+Fix+instruction+breakpoint+encoding"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fx86%2Fhw_breakpoints%3A+Improve+range+breakpoint+validation"
requires: [x86_64, breakpoints]

definitions: [&raw { type: 5, exclude_kernel: true, bp_type: 2, bp_addr: 0x10000 }]

events:
  address_0: { <<: *raw, bp_addr: 0, bp_len: 8 }
  odd_instruction: { <<: *raw, bp_type: 4, bp_addr: 0x10003, bp_len: 8 }
  one_byte_instruction: { <<: *raw, bp_type: 4, bp_len: 1, fails: EINVAL }
  high_length: { <<: *raw, bp_len: 0x1_0000_0004, fails: EINVAL }
  high_instruction_length: { <<: *raw, bp_type: 4, bp_len: 0x1_0000_0008, fails: EINVAL }
  length_24: { <<: *raw, bp_len: 24, fails: EINVAL }
  odd_16: { <<: *raw, bp_addr: 0x10008, bp_len: 16, fails: EINVAL }
  wraps: { <<: *raw, bp_addr: 0x10000, bp_len: 0xffff_ffff_ffff_fff8, fails: EINVAL }
  all_kinds: { <<: *raw, bp_type: 7, bp_len: 8, fails: EINVAL }
