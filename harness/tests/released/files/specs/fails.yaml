about: The count is wrong, so this fails.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 1 }

workload:
  - map: { name: heap, size: 16K }
  - touch: heap

expect:
  - samples: faults
    count: 5
