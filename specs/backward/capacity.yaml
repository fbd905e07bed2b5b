about: An overwritten ring keeps as many of the newest records as fit, to its last byte.

definitions:
  - &faults { event: minor-faults:u, period: 1 }

events:
  exact: { <<: *faults, sample: [addr], ring: { size: 64K, overwrite: true } }
  torn: { <<: *faults, sample: [ip, tid, addr, period], ring: { size: 64K, overwrite: true } }
  twice_as_large: { <<: *faults, sample: [ip, addr], ring: { size: 128K, overwrite: true } }
  four_times_as_large: { <<: *faults, sample: [ip, tid, addr], ring: { size: 256K, overwrite: true } }
  unfilled: { <<: *faults, sample: [addr], ring: { size: 256K, overwrite: true } }

workload:
  - map: { name: heap, size: 8200 pages }
  - touch: heap

expect:
  - { samples: exact, count: 4096 }
  - { samples: torn, count: 1638 }
  - { samples: twice_as_large, count: 5461 }
  - { samples: four_times_as_large, count: 8192 }
  - { samples: unfilled, count: 8200 }
  - { samples: {}, each: event, groups: 5, last: { addr: heap+8199 pages }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 }
