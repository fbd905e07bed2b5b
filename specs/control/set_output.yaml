about: SET_OUTPUT sends an event's records to another event's ring, then to a third, and then nowhere.

events:
  one: { event: dummy:u, sample: [identifier] }
  two: { event: dummy:u, sample: [identifier] }
  faults: { event: minor-faults:u, period: 1, sample: [identifier, addr], ring: none }

workload:
  - map: { name: heap, size: 28K }
  - store: heap
  - redirect: { event: faults, to: one }
  - touch: { region: heap, size: 12K }
  - redirect: { event: faults, to: two }
  - touch: { region: heap, size: 24K }
  - redirect: { event: faults, to: none }
  - touch: heap

expect:
  - samples: faults
    count: 5
    first: { addr: heap+4K }
    stride: { addr: 4K }
  # A sample takes 24 bytes.
  - { page: one, is: { data_head: 48 } }
  - { page: two, is: { data_head: 72 } }
  - { counter: faults, is: { value: 7 } }
