about: A forward ring takes every record that leaves at least one byte free, and no more.

matrix:
  ring:
    one_page: { pages: 1, touched: 513 pages, of_8: 511, of_16: 255, of_24: 170, of_32: 127 }
    two_pages: { pages: 2, touched: 1025 pages, of_8: 1023, of_16: 511, of_24: 341, of_32: 255 }

definitions:
  - &faults { event: minor-faults:u, period: 1, ring: { pages: $ring.pages, drain: manual } }

events:
  of_8: { <<: *faults }
  of_16: { <<: *faults, sample: [addr] }
  of_24: { <<: *faults, sample: [ip, addr] }
  of_32: { <<: *faults, sample: [ip, tid, addr] }

workload:
  - map: { name: heap, size: $ring.touched }
  - touch: heap

expect:
  - { samples: of_8, count: $ring.of_8 }
  - { samples: of_16, count: $ring.of_16, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: of_24, count: $ring.of_24, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { samples: of_32, count: $ring.of_32, first: { addr: heap+0 }, stride: { addr: 1 page } }
  - { records: LOST, count: 0 } # it would need a later record that fits
