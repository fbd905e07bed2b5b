about: Each dump of an overwrite ring buffer holds the newest records since the previous dump, and no record appears twice.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { pages: 1, overwrite: true, drain: manual } }

workload:
  - map: { name: lapping, size: 150 pages }
  - map: { name: few, size: 3 pages }
  - map: { name: lapping_twice, size: 300 pages }
  - touch: lapping
  - drain: faults
  - drain: faults
  - touch: few
  - drain: faults
  - touch: lapping_twice

expect:
  - { samples: { addr: lapping }, count: 128, last: { addr: lapping+149 pages }, stride: { addr: 1 page } }
  - { samples: { addr: few }, count: 3, stride: { addr: 1 page } }
  - { samples: { addr: lapping_twice }, count: 128, last: { addr: lapping_twice+299 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
