about: A generic hardware event that does not exist is refused.
requires: [hardware]

per_arch:
  x86_64: EINVAL
  aarch64: [EINVAL, ENOENT]

events:
  unknown: { type: 0, config: 1000, exclude_kernel: true, fails: $arch }
