about: RESET zeroes the value each time, and changes neither the times nor whether the event is enabled.

events:
  faults: { event: minor-faults:u, read: [time_enabled, time_running, id] }

workload:
  - map: { name: heap, size: 10 pages }
  - touch: { region: heap, size: 2 pages }
  - reset: faults
  - read: { event: faults, name: running }
  - touch: { region: heap, size: 5 pages }
  - disable: faults
  - read: { event: faults, name: before }
  - reset: faults
  - touch: heap

expect:
  - reads: running
    is: { value: 0 }
  - reads: before
    is: { value: 3 }
  - counter: faults
    is: { value: 0, time_enabled: before.time_enabled, time_running: before.time_running, id: faults }

snapshot: transcript
