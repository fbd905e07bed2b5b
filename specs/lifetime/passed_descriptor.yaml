about: A descriptor that was passed over a socket controls the event, also once its opener has ended.

events:
  faults: { event: minor-faults:u, target: { task: main }, start: disabled, ring: none }

workload:
  - map: { name: heap, size: 4 pages }
  - fork: { name: opener, files: copy, steps: [open: faults, send: faults] }
  - wait: opener
  - receive: faults
  - enable: faults
  - touch: heap
  - read: { event: faults, name: seen }

expect:
  - reads: seen
    is: { value: 4 }
