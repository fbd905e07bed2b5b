about: Moving the tail frees exactly the bytes that were read, wherever in the ring they lie.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: { pages: 1, drain: manual } }

workload:
  - map: { name: early, size: 400K }
  - map: { name: exact, size: 1020K }
  - map: { name: excess, size: 1024K }
  - touch: early
  - mark: unread
  - drain: faults
  - touch: exact
  - mark: full
  - drain: faults
  - touch: excess

expect:
  - { samples: { addr: exact }, count: 255, stride: { addr: 4K } }
  - { samples: { addr: excess }, count: 255, last: { addr: excess+1016K } }
  - { records: LOST, count: 0 }
  - { page: { at: unread }, is: { data_head: 100 * 16, data_tail: 0 } }
  - { page: { at: full }, is: { data_head: 355 * 16, data_tail: 100 * 16 } }
  - { page: { at: end }, is: { data_head: 610 * 16, data_tail: 355 * 16 } }
