about: Loss that the spec does not mention fails it.
since: "6.0"
events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], read: [lost], ring: { pages: 1, drain: manual } }
workload:
  - map: { name: heap, size: 2M }
  - touch: heap+4K
expect:
  - samples: faults
    all: { addr: heap }
