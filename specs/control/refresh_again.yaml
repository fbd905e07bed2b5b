about: After an event reaches its REFRESH limit, another REFRESH sets a new limit, and ENABLE restarts the event with no limit.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 12 pages }
  - refresh: { event: faults, count: 1 }
  - touch: { region: heap, size: 3 pages }
  - refresh: { event: faults, count: 2 }
  - touch: { region: heap, size: 8 pages }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+0 }, { addr: heap+3 pages..4 pages, times: 2 }, { addr: heap+8 pages..11 pages, times: 4 }]
  - counter: faults
    is: { value: 7 }
