about: Private views of a file share its physical page when read, and each has a page of its own once written.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr, phys_addr] }

workload:
  - map: { name: first, size: 4K, file: one }
  - map: { name: second, size: 4K, file: one }
  - load: first
  - load: second
  - store: first
  - store: second

expect:
  - { samples: { ip: load }, name: cached, count: 2, same: [phys_addr], all: { phys_addr: "> 0" } }
  - { samples: { ip: store }, count: 2, distinct: [phys_addr], none: { phys_addr: [0, cached.first.phys_addr] } }
