about: Each read gives the total so far, and does not disturb it.

events:
  faults: { event: minor-faults:u, read: [time_enabled, time_running] }

workload:
  - map: { name: heap, size: 300 pages }
  - read: faults
  - store: heap
  - read: faults
  - read: faults
  - sleep: 1ms
  - touch: heap
  - read: faults

expect:
  - reads: faults
    sequence: [{ value: 0 }, { value: 1, times: 2 }, { value: 300 }]
    all: { time_running: time_enabled }
    increasing: time_enabled
  - counter: faults
    is: { value: 300 }
