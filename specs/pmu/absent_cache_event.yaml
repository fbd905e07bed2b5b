about: A cache event that the CPU cannot count is refused.
requires: [hardware]

events:
  # These would be stores to the instruction cache.
  fetch_stores: { type: 3, config: 0x101, exclude_kernel: true, fails: [EINVAL, ENOENT] }
  no_such_cache: { type: 3, config: 0x7f, exclude_kernel: true, fails: EINVAL }

snapshot: none
