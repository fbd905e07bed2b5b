about: PERIOD on a sibling changes that sibling, and not its leader.

events:
  leader: { event: page-faults:u, period: 4, sample: [addr], start: disabled }
  sibling: { event: minor-faults:u, group: leader, period: 100, sample: [addr] }

workload:
  - map: { name: heap, size: 8 pages }
  - period: { event: sibling, value: 3 }
  - enable: leader
  - touch: heap

expect:
  - samples: sibling
    sequence: [{ addr: heap+2 pages }, { addr: heap+5 pages }]
  - samples: leader
    sequence: [{ addr: heap+3 pages }, { addr: heap+7 pages }]
