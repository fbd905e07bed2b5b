about: PERIOD takes effect at once on a running event, and leaves it running and the rest of its group alone.

events:
  faults: { event: minor-faults:u, period: 1000, sample: [addr] }
  sibling: { event: page-faults:u, group: faults, period: 1000, sample: [addr] }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: { region: heap, size: 2 pages }
  - period: { event: faults, value: 1 }
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+2 pages }, { addr: heap+3 pages }, { addr: heap+4 pages }]
  - { samples: sibling, count: 0 }
  - { counter: faults, is: { value: 5 } }
