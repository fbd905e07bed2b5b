about: A ring can be mapped a second time at its own size only, and outlives that second mapping.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 2 }

workload:
  - map: { name: heap, size: 8K }
  - store: heap
  - map_ring: { event: faults, pages: 1, fails: EINVAL }
  - map_ring: { event: faults, pages: 2, fails: EINVAL }
  - map_ring: { event: faults, pages: 5, fails: EINVAL }
  - map_ring: { event: faults, pages: 1, offset: 12K, fails: EINVAL } # an AUX area that the control page does not describe
  - map_ring: { event: faults, pages: 3 }
  - store: heap+4K

expect:
  - samples: faults
    sequence: [{ addr: heap+0 }, { addr: heap+4K }]
