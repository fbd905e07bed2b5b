about: A software event takes any precise_ip, and samples as before.

matrix:
  level: [1, 3]

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip], precise_ip: $level }

workload:
  - map: { name: heap, size: 1 page }
  - store: heap

expect:
  - { samples: faults, is: { ip: store, exact_ip: false } }
