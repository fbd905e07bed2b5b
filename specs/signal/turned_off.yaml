about: Clearing O_ASYNC stops the signals, and not the samples.

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: { region: heap, size: 2 pages }
  # Command 4 is F_SETFL.
  - syscall: { call: fcntl, args: [{ event: faults }, 4, 0] }
  - touch: heap

expect:
  - { signals: faults, count: 2 }
  - { samples: faults, count: 5 }
