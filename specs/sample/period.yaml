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
  - map: { name: heap, size: 88K }
  - touch: heap

expect:
  - { samples: second, count: 11, first: { addr: heap+4K }, stride: { addr: 8K } }
  - { samples: seventh, count: 3, first: { addr: heap+24K }, stride: { addr: 28K } }
  - { samples: last, is: { addr: heap+84K } }
  - { samples: { event: [never, vast] }, count: 0 }
