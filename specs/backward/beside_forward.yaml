about: Side by side, a full forward ring has kept the oldest records and an overwritten one the newest.

definitions:
  - &faults { event: minor-faults:u, period: 1, sample: [ip, tid, addr] }

events:
  forward: { <<: *faults, ring: { pages: 1, drain: manual } }
  backward: { <<: *faults, group: forward, ring: { pages: 1, overwrite: true } }
  forward_sibling: { <<: *faults, group: forward, ring: { pages: 1, drain: manual } }

workload:
  - map: { name: heap, size: 200 pages }
  - touch: heap

expect:
  - { samples: forward, count: 127, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: forward_sibling, count: 127, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: backward, count: 128, last: { addr: heap+199 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
