about: An event with no data pages can be neither paused nor resumed.

events:
  bare: { event: minor-faults:u, period: 1, ring: none }
  no_data: { event: page-faults:u, period: 1, ring: 0 }

workload:
  - pause: { event: bare, fails: EINVAL }
  - resume: { event: bare, fails: EINVAL }
  - pause: { event: no_data, fails: EINVAL }
  - resume: { event: no_data, fails: EINVAL }
  - map: { name: heap, size: 1 page }
  - touch: heap

expect:
  - { page: no_data, is: { data_head: 0 } }

snapshot: none
