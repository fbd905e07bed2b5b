about: Redirecting an event moves its later samples to the new ring, and redirecting it to none drops them.

definitions:
  - &empty { event: dummy:u, sample: [identifier, addr], ring: { pages: 1, drain: manual } }

events:
  one: *empty
  two: *empty
  faults: { event: minor-faults:u, period: 1, sample: [identifier, addr], ring: none }

workload:
  - map: { name: heap, size: 7 pages }
  - store: heap
  - redirect: { event: faults, to: one }
  - touch: { region: heap+1 page, size: 2 pages }
  - redirect: { event: faults, to: two }
  - touch: { region: heap+3 pages, size: 3 pages }
  - redirect: { event: faults, to: none }
  - store: heap+6 pages

expect:
  - { samples: faults, order: arrival, count: 5, first: { addr: heap+1 page }, stride: { addr: 1 page } }
  - { page: one, is: { data_head: 2 * 24 } }
  - { page: two, is: { data_head: 3 * 24 } }
  - { counter: faults, is: { value: 7 } }
