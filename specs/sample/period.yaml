about: Without the period field, every Nth fault is sampled.

definitions:
  - &faults { event: minor-faults:u, sample: [addr] }

events:
  second: { <<: *faults, period: 2 }
  seventh: { <<: *faults, period: 7 }
  last: { <<: *faults, period: 22 }
  never: { <<: *faults, period: 23 }
  vast: { <<: *faults, period: 0x100000001 } # this would be 1 if truncated to 32 bits

workload:
  - map: { name: heap, size: 22 pages }
  - touch: heap

expect:
  - { samples: second, count: 11, first: { addr: heap+1 page }, stride: { addr: 2 pages } }
  - { samples: seventh, count: 3, first: { addr: heap+6 pages }, stride: { addr: 7 pages } }
  - { samples: last, is: { addr: heap+21 pages } }
  - { samples: { event: [never, vast] }, count: 0 }
