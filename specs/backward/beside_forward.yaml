about: Side by side, a full forward ring has kept the oldest records and an overwritten one the newest.

definitions:
  - &faults { event: minor-faults:u, period: 1, sample: [ip, tid, addr] }

events:
  forward: { <<: *faults, ring: { pages: 1, drain: manual } }
  backward: { <<: *faults, group: forward, ring: { pages: 1, overwrite: true } }
  forward_sibling: { <<: *faults, group: forward, ring: { pages: 1, drain: manual } }

workload:
  - map: { name: heap, size: 800K }
  - touch: heap

expect:
  - { samples: forward, count: 127, first: { addr: heap+0 }, stride: { addr: 4K } }
  - { samples: forward_sibling, count: 127, first: { addr: heap+0 }, stride: { addr: 4K } }
  - { samples: backward, count: 128, last: { addr: heap+796K }, stride: { addr: 4K } }
  - { records: LOST, count: 0 }
