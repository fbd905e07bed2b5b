about: A forward ring takes every record that leaves at least one byte free, and no more.

matrix:
  ring:
    one_page: { size: 1 page }
    two_pages: { size: 2 pages }

definitions:
  - &faults { event: minor-faults:u, period: 1, ring: { size: $ring.size, drain: manual } }

events:
  of_8: { <<: *faults }
  of_16: { <<: *faults, sample: [addr] }
  of_24: { <<: *faults, sample: [ip, addr] }
  of_32: { <<: *faults, sample: [ip, tid, addr] }

workload:
  - map: { name: heap, size: $ring.size / 8 * 1 page + 1 page }
  - touch: heap

expect:
  - { samples: of_8, count: $ring.size / 8 - 1 }
  - { samples: of_16, count: $ring.size / 16 - 1, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: of_24, count: $ring.size / 24, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: of_32, count: $ring.size / 32 - 1, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 } # it would need a later record that fits
  - { samples: {}, all: { cpumode: user } }
  - { counter: {}, count: 4, all: { value: $ring.size / 8 + 1 } }

snapshot: none
