about: A backward ring that is mapped writable stops at its tail, and reports what it dropped.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], write_backward: true, ring: { pages: 1, drain: manual } }

workload:
  - map: { name: early, size: 130 pages }
  - map: { name: late, size: 150 pages }
  - touch: early
  - drain: faults
  - touch: late

expect:
  - { samples: { addr: early }, count: 127, first: { addr: early+0 }, stride: { addr: 1 page } }
  - { records: LOST, is: { id: faults, lost: 3 } }
  - { samples: { addr: late }, count: 127, first: { addr: late+0 }, stride: { addr: 1 page } }
