about: A page fault's sample has the exact address that was loaded or stored, whether it is taken before or after the fault is handled.

matrix:
  access: [load, store]

events:
  before: { event: page-faults:u, period: 1, sample: [addr] }
  after: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 5 pages }
  - $access: { region: heap+1, width: 1 }
  - $access: { region: heap+2 pages - 2, width: 2 }
  - $access: { region: heap+2 pages+0x53, width: 4 }
  - $access: { region: heap+4 pages - 1, width: 1 }
  - $access: { region: heap+4 pages+8, width: 8 }

expect:
  - samples: {}
    each: event
    groups: 2
    sequence: [addr: heap+1, addr: heap+2 pages - 2, addr: heap+2 pages+0x53, addr: heap+4 pages - 1, addr: heap+4 pages+8]
