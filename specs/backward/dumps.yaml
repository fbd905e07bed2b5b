about: Each dump of an overwrite ring buffer holds the newest records since the previous dump, and no record appears twice.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { pages: 1, overwrite: true, drain: manual } }

workload:
  - map: { name: lapping, size: 600K }
  - map: { name: few, size: 12K }
  - map: { name: lapping_twice, size: 1200K }
  - touch: lapping
  - drain: faults
  - drain: faults
  - touch: few
  - drain: faults
  - touch: lapping_twice

expect:
  - { samples: { addr: lapping }, count: 128, last: { addr: lapping+596K }, stride: { addr: 4K } }
  - { samples: { addr: few }, count: 3, stride: { addr: 4K } }
  - { samples: { addr: lapping_twice }, count: 128, last: { addr: lapping_twice+1196K }, stride: { addr: 4K } }
  - { records: LOST, count: 0 }
