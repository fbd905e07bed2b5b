about: Only samples count towards wakeup_events.

events:
  faults:
    event: minor-faults:u
    period: 1
    track: [comm, mmap_data]
    ring: { pages: 1, drain: manual, wakeup_events: 2 }

workload:
  - map: { name: heap, size: 2 pages }
  - rename: one
  - rename: two
  - poll: { event: faults, name: sideband }
  - store: heap
  - rename: three
  - poll: { event: faults, name: one_sample }
  - store: heap+1 page
  - poll: { event: faults, name: two_samples }

expect:
  - polls: faults
    sequence: [{ in: false }, { in: false }, { in: true }]
