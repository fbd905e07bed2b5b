about: PERIOD takes effect at once on a running event, and leaves it running and the rest of its group alone.

events:
  faults: { event: minor-faults:u, period: 1000, sample: [addr] }
  sibling: { event: page-faults:u, group: faults, period: 1000, sample: [addr] }

workload:
  - map: { name: heap, size: 20K }
  - touch: { region: heap, size: 8K }
  - period: { event: faults, value: 1 }
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+8K }, { addr: heap+12K }, { addr: heap+16K }]
  - { samples: sibling, count: 0 }
  - { counter: faults, is: { value: 5 } }
