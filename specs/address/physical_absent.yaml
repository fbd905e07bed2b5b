about: An address with no page behind it has the physical address 0.

events:
  faults: { event: page-faults:u, period: 1, sample: [addr, phys_addr] }

workload:
  - map: { name: heap, size: 1 page }
  - map: { name: data, size: 1 page, file: one }
  - store: heap+0x128
  - load: data+0x238
  - store: data+0x238 # the file's page is there by now, read-only

expect:
  - { samples: faults, sequence: [{ phys_addr: 0, times: 2 }, { phys_addr: "> 0x238" }] }
