about: Redirecting an event moves its later samples to the new ring, and redirecting it to none drops them.

definitions:
  - &empty { event: dummy:u, sample: [identifier, addr], ring: { pages: 1, drain: manual } }

events:
  one: *empty
  two: *empty
  faults: { event: minor-faults:u, period: 1, sample: [identifier, addr], ring: none }

workload:
  - map: { name: heap, size: 28K }
  - store: heap
  - redirect: { event: faults, to: one }
  - touch: { region: heap+4K, size: 8K }
  - redirect: { event: faults, to: two }
  - touch: { region: heap+12K, size: 12K }
  - redirect: { event: faults, to: none }
  - store: heap+24K

expect:
  - { samples: faults, order: arrival, count: 5, first: { addr: heap+4K }, stride: { addr: 4K } }
  - { page: one, is: { data_head: 2 * 24 } }
  - { page: two, is: { data_head: 3 * 24 } }
  - { counter: faults, is: { value: 7 } }
