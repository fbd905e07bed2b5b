about: After its leader is closed, a sibling's group read contains only that sibling, and has the matching length.
links: ["https://git.kernel.org/torvalds/c/42c5ca1f0a28"]
hazardous_before: ["5.10.267", "5.15.218", "6.1.185", "6.6.154", "6.12.105", "6.18.45", "7.1.9", "7.2"]

definitions:
  # A 64-byte attr for minor-faults:u with a group read format.
  - &faults { words: [0x4000000001, 5, 0, 0, 8, 0x60, 0, 0] }

events:
  leader: { event: dummy:u, start: open }

# These are raw system calls, so that the spec can check the length that read returns.
workload:
  - map: { name: heap, size: 3 pages }
  - syscall: { call: perf_event_open, args: [*faults, 0, -1, { event: leader }, 0], name: sibling }
  - touch: heap
  - close: leader
  - syscall: { call: read, args: [{ result: sibling }, { words: [0, 0, 0, 0] }, 32], name: alone }

expect:
  - { calls: alone, is: { data.u64@0: 1, data.u64@8: 3 } }
  - { calls: alone, is: { result: 16 } }

known_bug:
  bug: orphan-keeps-read-size
  expect:
    - { calls: alone, is: { result: 24 } }
