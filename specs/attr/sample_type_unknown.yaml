about: A sample field that the kernel does not know is refused.

events:
  # This uses the lowest unassigned bit. When a kernel assigns that bit, change to the next one.
  next: { event: dummy:u, sample: [bit25], fails: EINVAL }
  beside_known: { event: dummy:u, period: 1, sample: [ip, tid, bit31], fails: EINVAL }
  upper_half: { event: dummy:u, sample: [bit32], fails: EINVAL }
  last: { event: dummy:u, sample: [bit63], fails: EINVAL }
