about: A read format that the kernel does not know is refused.

events:
  # This uses the lowest unassigned bit. When a kernel assigns that bit, change to the next one.
  next: { event: dummy:u, read: 0x20, fails: EINVAL }
  beside_known: { event: dummy:u, read: 0x8f, fails: EINVAL }
  upper_half: { event: dummy:u, read: 0x100000000, fails: EINVAL }
  last: { event: dummy:u, read: 0x8000000000000000, fails: EINVAL }
