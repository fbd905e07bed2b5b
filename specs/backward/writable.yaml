about: A backward ring that is mapped writable stops at its tail, and reports what it dropped.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], write_backward: true, ring: { size: 64K, drain: manual } }

workload:
  - map: { name: early, size: 2050 pages }
  - map: { name: late, size: 2070 pages }
  - touch: early
  - drain: faults
  - touch: late

expect:
  - { samples: { addr: early }, count: 2047, first: { addr: early+0 }, stride: { addr: 1 page } }
  - { records: LOST, is: { id: faults, lost: 3 } }
  - { samples: { addr: late }, count: 2047, first: { addr: late+0 }, stride: { addr: 1 page } }
