about: Loss that the spec does not mention fails it.
events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: { pages: 1, drain: manual } }
workload:
  - map: { name: heap, size: 2M }
  - touch: heap+4K
expect:
  - samples: faults
    all: { addr: heap }
