about: A forked child sees its parent's physical page until it writes to it.
keep_contexts: true

setup:
  - map: { name: heap, size: 1 page, populate: true }

events:
  accesses: { event: mem:heap/8:rw:u, period: 1, sample: [ip, tid, time, phys_addr], clockid: monotonic, inherit: true }

workload:
  - load: heap
  - fork: { name: child, steps: [load: heap, store: heap] }
  - wait: child
  - load: heap

expect:
  - { samples: { task: main }, name: parent, count: 2, same: [phys_addr], all: { phys_addr: "> 0" } }
  - samples: { task: child }
    sequence:
      - { ip: load, phys_addr: parent.first.phys_addr }
      - { ip: store, phys_addr: { not: [0, parent.first.phys_addr] } }
