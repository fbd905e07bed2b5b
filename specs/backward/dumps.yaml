about: Each dump of an overwrite ring buffer holds the newest records since the previous dump, and no record appears twice.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { size: 64K, overwrite: true, drain: manual } }

workload:
  - map: { name: lapping, size: 2070 pages }
  - map: { name: few, size: 3 pages }
  - map: { name: lapping_twice, size: 4140 pages }
  - touch: lapping
  - drain: faults
  - drain: faults
  - touch: few
  - drain: faults
  - touch: lapping_twice

expect:
  - { samples: { addr: lapping }, count: 2048, last: { addr: lapping+2069 pages }, stride: { addr: 1 page } }
  - { samples: { addr: few }, count: 3, stride: { addr: 1 page } }
  - { samples: { addr: lapping_twice }, count: 2048, last: { addr: lapping_twice+4139 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
