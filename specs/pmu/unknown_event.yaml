about: A generic hardware event that does not exist is refused.
requires: [hardware, x86_64]

events:
  unknown: { type: 0, config: 1000, exclude_kernel: true, fails: EINVAL }
