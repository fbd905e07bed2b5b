shared:
  # What a task needs in order to read its own counter. On Arm, the event asks for that with the term `rdpmc`, which is bit
  # 1 of config1. `high_bits` are the bits of a count that lie above the counter.
  user_access:
    x86_64: { requires: [hardware, rdpmc], sysctl: {}, keys: {}, high_bits: 0xffff_0000_0000_0000 }
    aarch64: { requires: [hardware], sysctl: { perf_user_access: 1 }, keys: { config1: 2 }, high_bits: 0xffff_ffff_0000_0000 }
