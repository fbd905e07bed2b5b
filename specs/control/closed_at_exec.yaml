about: An event whose only descriptor has FD_CLOEXEC ends at exec, and sends the next image no signal.

# Command 2 is F_SETFD.
matrix:
  set:
    at_open: { flags: [fd_cloexec], steps: [] }
    by_fcntl: { flags: [], steps: [syscall: { call: fcntl, args: [{ event: faults }, 2, 1] }] }

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGIO, flags: $set.flags }
  kept: minor-faults:u

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap
  - $set.steps
  - exec: next

expect:
  - { signals: faults, count: 2 }
  - { counter: faults, is: { value: 2 } }
  - { counter: kept, is: { value: "> 2" } }

snapshot: none
