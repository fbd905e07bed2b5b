about: A sibling stays in its group until the last duplicate of its descriptor is closed.

definitions:
  # A 64-byte attr for minor-faults:u.
  - &faults { words: [0x4000000001, 5, 0, 0, 0, 0x60, 0, 0] }

events:
  leader: { event: dummy:u, read: [group] }

workload:
  - map: { name: heap, size: 3 pages }
  - syscall: { call: perf_event_open, args: [*faults, 0, -1, { event: leader }, 0], name: original }
  - syscall: { call: dup, args: [{ result: original }], name: duplicate }
  - syscall: { call: close, args: [{ result: original }] }
  - touch: heap
  - read: leader
  - syscall: { call: close, args: [{ result: duplicate }] }
  - read: leader

expect:
  - { reads: leader, sequence: [values.value: [0, 3], values.value: [0]] }
