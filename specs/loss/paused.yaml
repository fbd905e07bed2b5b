about: Records dropped during a pause count as lost, in a LOST record and in the read format.
since: "6.0"

matrix:
  direction: { forward: false, backward: true }

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], track: [comm], read: [lost], ring: { pages: 1, overwrite: $direction } }

workload:
  - map: { name: heap, size: 6 pages }
  - pause: faults
  - touch: heap+1 page
  - rename: unseen
  - read: { event: faults, name: paused }
  - resume: faults
  - store: heap

expect:
  - { reads: paused, is: { value: 5, lost: 6 } }
  - { records: LOST, is: { id: faults, lost: 6 } }
  - { samples: faults, is: { addr: heap+0 } }
  - { counter: faults, is: { value: 6, lost: 6 } }
