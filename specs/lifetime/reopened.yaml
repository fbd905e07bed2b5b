about: A running task that closes its only event and opens another is counted by the new one at once, and after a sleep.

definitions:
  # A 64-byte attr for minor-faults:u.
  - &open [{ words: [0x4000000001, 5, 0, 0, 0, 0x60, 0, 0] }, 0, -1, -1, 0]

# These are raw system calls, because `open` and `close` steps let the task sleep.
workload:
  - map: { name: heap, size: 7 pages }
  - syscall: { call: perf_event_open, args: *open, name: old }
  - store: heap
  - syscall: { call: close, args: [{ result: old }] }
  - syscall: { call: perf_event_open, args: *open, name: new }
  - touch: { region: heap, size: 3 pages }
  - sleep: 1ms
  - touch: heap
  - syscall: { call: read, args: [{ result: new }, { words: [0] }, 8], name: total }

expect:
  - { calls: total, is: { data.u64@0: 6 } }
