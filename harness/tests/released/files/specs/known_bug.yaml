about: The count is wrong in the way that the made-up bug says.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 1 }

workload:
  - map: { name: heap, size: 16K }
  - touch: heap

expect:
  - samples: faults
    count: 5

known_bug:
  link: https://example.org/bug
  on: { kernel: ">=2.6" }
  expect:
    - samples: faults
      count: 4
