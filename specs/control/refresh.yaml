about: REFRESH enables an event for exactly that many overflows.

events:
  once: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }
  thrice: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }
  every_third: { event: minor-faults:u, period: 3, sample: [addr], start: disabled }
  already_on: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 12 pages }
  - refresh: { event: once, count: 1 }
  - refresh: { event: thrice, count: 3 }
  - refresh: { event: every_third, count: 2 }
  - refresh: { event: already_on, count: 4 }
  - touch: heap

expect:
  - { samples: once, count: 1 }
  - { samples: thrice, count: 3 }
  - samples: every_third
    sequence: [{ addr: heap+2 pages }, { addr: heap+5 pages }]
  - { samples: already_on, count: 4 }
  - counter: {}
    sequence: [{ value: 1 }, { value: 3 }, { value: 6 }, { value: 4 }]

snapshot: transcript
