about: A read format that the kernel does not know is refused.

events:
  # The first free bit. When a kernel gives it a meaning, move on to the next.
  next: { event: dummy:u, read: 0x20, fails: EINVAL }
  beside_known: { event: dummy:u, read: 0x8f, fails: EINVAL }
  upper_half: { event: dummy:u, read: 0x100000000, fails: EINVAL }
  last: { event: dummy:u, read: 0x8000000000000000, fails: EINVAL }
