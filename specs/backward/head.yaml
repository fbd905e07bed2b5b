about: A backward ring's head counts down from 0 by the size of each record, and its tail stays put.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr], ring: { size: 64K, overwrite: true } }

workload:
  - map: { name: few, size: 3 pages }
  - map: { name: many, size: 2760 pages }
  - touch: few
  - mark: three
  - touch: many

expect:
  - { page: { at: three }, is: { data_head: -72, data_tail: 0 } }
  - { page: { at: end }, is: { data_head: -66312, data_tail: 0 } }
