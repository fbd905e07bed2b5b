about: A page fault's sample has the exact address that was loaded or stored, whether it is taken before or after the fault is handled.

matrix:
  access: [load, store]

events:
  before: { event: page-faults:u, period: 1, sample: [addr] }
  after: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 5 pages }
  - $access: { region: heap+1, width: 1 }
  - $access: { region: heap+0x1ffe, width: 2 }
  - $access: { region: heap+0x2a53, width: 4 }
  - $access: { region: heap+0x3fff, width: 1 }
  - $access: { region: heap+0x4008, width: 8 }

expect:
  - samples: {}
    each: event
    groups: 2
    sequence: [addr: heap+1, addr: heap+0x1ffe, addr: heap+0x2a53, addr: heap+0x3fff, addr: heap+0x4008]
