about: Measures the cost of mapping and unmapping a ring buffer.

matrix:
  ring: { small: 2, large: 65 }

events:
  idle: { event: dummy:u, ring: none }

workload:
  - migrate: 0
  - timed: { name: all, steps: [repeat: { times: 50, steps: [map_ring: { event: idle, pages: $ring }] }] }

measure:
  map_and_unmap: { of: all.cpu_time / 50, tolerance: 25% }
