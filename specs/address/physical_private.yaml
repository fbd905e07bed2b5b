about: Private mappings of a file share one physical page while they are only read, and each gets its own page when it is written.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr, phys_addr] }

workload:
  - map: { name: first, size: 1 page, file: one }
  - map: { name: second, size: 1 page, file: one }
  - load: first
  - load: second
  - store: first
  - store: second

expect:
  - { samples: { ip: load }, name: cached, count: 2, same: [phys_addr], all: { phys_addr: "> 0" } }
  - { samples: { ip: store }, count: 2, distinct: [phys_addr], none: { phys_addr: [0, cached.first.phys_addr] } }
