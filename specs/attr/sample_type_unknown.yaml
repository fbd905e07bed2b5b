about: A sample field that the kernel does not know is refused.

events:
  # The first free bit. When a kernel gives it a meaning, move on to the next.
  next: { event: dummy:u, sample: [bit25], fails: EINVAL }
  beside_known: { event: dummy:u, period: 1, sample: [ip, tid, bit31], fails: EINVAL }
  upper_half: { event: dummy:u, sample: [bit32], fails: EINVAL }
  last: { event: dummy:u, sample: [bit63], fails: EINVAL }
