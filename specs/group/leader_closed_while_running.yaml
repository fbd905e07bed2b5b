about: When a running group's leader is closed, its sibling keeps counting without a gap, and still stops when its task is switched out.

definitions:
  # 64-byte attrs for dummy:u and minor-faults:u.
  - &dummy { words: [0x4000000001, 9, 0, 0, 0, 0x60, 0, 0] }
  - &faults { words: [0x4000000001, 5, 0, 0, 0, 0x60, 0, 0] }

setup:
  - migrate: 0

# These are raw system calls, because a `close` step lets the task sleep.
workload:
  - map: { name: heap, size: 15 pages }
  - thread: { name: neighbour, steps: [await: go, touch: heap+7 pages, post: done] }
  - syscall: { call: perf_event_open, args: [*dummy, 0, -1, -1, 0], name: leader }
  - syscall: { call: perf_event_open, args: [*faults, 0, -1, { result: leader }, 0], name: sibling }
  - store: heap
  - syscall: { call: close, args: [{ result: leader }] }
  - touch: { region: heap, size: 3 pages }
  - post: go
  - await: done
  - touch: { region: heap, size: 7 pages }
  - syscall: { call: read, args: [{ result: sibling }, { words: [0] }, 8], name: total }

expect:
  - { calls: total, is: { data.u64@0: 7 } }
