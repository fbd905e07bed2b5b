about: Records stay whole and none goes missing when a timer's sample interrupts the writing of another.

events:
  faults: { event: minor-faults:u, period: 1, sample: [identifier, addr, stack_user], sample_stack_user: 1024, ring: 128 }
  timer: { event: cpu-clock, period: 100000, sample: [identifier], ring: { with: faults } }

workload:
  - map: { name: heap, size: 128 pages }
  - touch: heap

expect:
  - { samples: faults, count: 128, first: { addr: heap+0 }, stride: { addr: 1 page } }

snapshot: none
