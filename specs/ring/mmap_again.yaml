about: A ring can be mapped a second time at its own size only, and outlives that second mapping.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 2 }

workload:
  - map: { name: heap, size: 2 pages }
  - store: heap
  - map_ring: { event: faults, pages: 1, fails: EINVAL }
  - map_ring: { event: faults, pages: 2, fails: EINVAL }
  - map_ring: { event: faults, pages: 5, fails: EINVAL }
  - map_ring: { event: faults, pages: 1, offset: 3 pages, fails: EINVAL } # an AUX area that the control page does not describe
  - map_ring: { event: faults, pages: 3 }
  - store: heap+1 page

expect:
  - samples: faults
    sequence: [{ addr: heap+0 }, { addr: heap+1 page }]
