about: An overwritten ring keeps as many of the newest records as fit, to its last byte.

definitions:
  - &faults { event: minor-faults:u, period: 1, overwrite: true }

events:
  exact: { <<: *faults, sample: [addr], ring: 1 }
  torn: { <<: *faults, sample: [ip, tid, addr, period], ring: 1 }
  two_pages: { <<: *faults, sample: [ip, addr], ring: 2 }
  four_pages: { <<: *faults, sample: [ip, tid, addr], ring: 4 }
  unfilled: { <<: *faults, sample: [addr], ring: 4 }

workload:
  - map: { name: heap, size: 600 pages }
  - touch: heap

expect:
  - { samples: exact, count: 256 }
  - { samples: torn, count: 102 }
  - { samples: two_pages, count: 341 }
  - { samples: four_pages, count: 512 }
  - { samples: unfilled, count: 600 }
  - { samples: {}, each: event, groups: 5, last: { addr: heap+599 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
