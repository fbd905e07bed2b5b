about: A sampling event counts every occurrence, whatever its period, and a counting event writes no samples.

events:
  counting: { event: minor-faults:u, sample: [addr] }
  each: { event: minor-faults:u, period: 1, sample: [addr] }
  third: { event: minor-faults:u, period: 3, sample: [addr] }
  unmapped: { event: minor-faults:u, period: 2, ring: none }

workload:
  - map: { name: heap, size: 11 pages }
  - touch: heap

expect:
  - counter: {}
    count: 4
    all: { value: 11 }
  - { samples: counting, count: 0 }
  - { samples: each, count: 11 }
  - samples: third
    sequence: [{ addr: heap+2 pages }, { addr: heap+5 pages }, { addr: heap+8 pages }]

snapshot: transcript
