about: A sample has the CPU that it happened on, whether the event follows its task or has a ring on each CPU.

matrix:
  per: [task, cpu]

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, cpu], ring: { per: $per } }

workload:
  - migrate: 1
  - map: { name: heap, size: 3 pages }
  - store: heap
  - migrate: 0
  - store: heap+1 page
  - migrate: 1
  - store: heap+2 pages

expect:
  - { samples: { cpu: 1 }, sequence: [addr: heap+0, addr: heap+2 pages] }
  - { samples: { cpu: 0 }, is: { addr: heap+1 page } }
