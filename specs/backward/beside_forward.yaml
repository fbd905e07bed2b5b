about: Side by side, a full forward ring has kept the oldest records and an overwritten one the newest.

definitions:
  - &faults { event: minor-faults:u, period: 1, sample: [ip, tid, addr] }

events:
  forward: { <<: *faults, ring: { size: 64K, drain: manual } }
  backward: { <<: *faults, group: forward, ring: { size: 64K, overwrite: true } }
  forward_sibling: { <<: *faults, group: forward, ring: { size: 64K, drain: manual } }

workload:
  - map: { name: heap, size: 2120 pages }
  - touch: heap

expect:
  - { samples: forward, count: 2047, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: forward_sibling, count: 2047, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: backward, count: 2048, last: { addr: heap+2119 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
