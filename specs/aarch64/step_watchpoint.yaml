about: A watchpoint fires before its access, and the kernel steps past it, so each access counts once even if it faults.
requires: [aarch64]

matrix:
  populate: [true, false]

events:
  stores: { event: "mem:heap/8:w:u", period: 1, sample: [ip, addr] }

workload:
  - map: { name: heap, size: 1 page, populate: $populate }
  - store: { region: heap, width: 8, times: 5 }

expect:
  - { samples: stores, count: 5, all: { ip: store.access8, addr: heap+0 } }
