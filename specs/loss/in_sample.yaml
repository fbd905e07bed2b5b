about: A sample's read values carry the lost count so far.
since: "6.0"

matrix:
  beside: [[], [time_enabled, time_running, id]]

events:
  faults: { event: minor-faults:u, period: 1, sample: [read], read: [lost, $beside] }

workload:
  - map: { name: heap, size: 8 pages }
  - store: heap
  - pause: faults
  - touch: heap+3 pages
  - resume: faults
  - store: heap+1 page
  - store: heap+2 pages

expect:
  - samples: faults
    sequence: [read: { value: 1, lost: 0 }, read: { value: 7, lost: 5 }, read: { value: 8, lost: 5 }]
  - { records: LOST, is: { lost: 5 } }
