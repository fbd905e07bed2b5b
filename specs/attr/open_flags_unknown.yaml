about: perf_event_open refuses a flag that it does not know.
links: [https://git.kernel.org/torvalds/c/643fd0b9f5dc]

events:
  known: { event: dummy:u, flags: [fd_no_group, fd_output, fd_cloexec] }
  # This uses the lowest unassigned bit. When a kernel assigns that bit, change to the next one.
  next: { event: dummy:u, flags: 0x10, fails: EINVAL }
  beside_known: { event: dummy:u, flags: 0x88, fails: EINVAL }
  upper_half: { event: dummy:u, flags: 0x100000000, fails: EINVAL }
