about: The control page gets the count when its event is scheduled in or reset, and its `lock` field is even and increases with each update.

events:
  faults: { event: minor-faults:u, ring: 1 }

workload:
  - map: { name: few, size: 5 pages }
  - map: { name: more, size: 7 pages }
  - touch: few
  - disable: faults
  - enable: faults
  - mark: five
  - touch: more
  - disable: faults
  - enable: faults
  - disable: faults
  - mark: twelve
  - reset: faults
  - mark: zero

expect:
  - page: { at: [five, twelve, zero] }
    sequence: [{ offset: 5 }, { offset: 12 }, { offset: 0 }]
    all: { index: 0, lock: { multiple_of: 2 } }
    increasing: [lock]

snapshot: none
