about: perf_event_open refuses an attr that it cannot read, and a group descriptor that is not an event.

definitions:
  # A 64-byte attr for dummy:u.
  - &dummy { words: [0x4000000001, 9, 0, 0, 0, 0x60, 0, 0] }

events:
  leader: dummy:u

workload:
  - map: { name: sealed, size: 1 page, prot: none }
  - syscall: { call: perf_event_open, args: [0, 0, -1, -1, 0], fails: EFAULT }
  - syscall: { call: perf_event_open, args: [sealed, 0, -1, -1, 0], fails: EFAULT }
  - syscall: { call: perf_event_open, args: [*dummy, 0, -1, { event: leader }, 0] }
  - syscall: { call: perf_event_open, args: [*dummy, 0, -1, 999, 0], fails: EBADF }
  - syscall: { call: perf_event_open, args: [*dummy, 0, -1, -2, 0], fails: EBADF }
  # Standard error is open, but is not an event.
  - syscall: { call: perf_event_open, args: [*dummy, 0, -1, 2, 0], fails: EBADF }
