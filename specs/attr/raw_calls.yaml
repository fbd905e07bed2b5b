about: A file descriptor that is not an event cannot be a group leader.

workload:
  - syscall: { call: eventfd2, name: other }
  # A 64-byte attr for dummy:u.
  - syscall: { call: perf_event_open, args: [{ words: [0x4000000001, 9, 0, 0, 0, 0x60, 0, 0] }, 0, -1, { result: other }, 0], fails: [EBADF, EINVAL] }
