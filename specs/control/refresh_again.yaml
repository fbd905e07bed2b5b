about: After an event reaches its REFRESH limit, another REFRESH sets a new limit, and ENABLE restarts the event with no limit.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 48K }
  - refresh: { event: faults, count: 1 }
  - touch: { region: heap, size: 12K }
  - refresh: { event: faults, count: 2 }
  - touch: { region: heap, size: 32K }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+0 }, { addr: heap+12K..16K, times: 2 }, { addr: heap+32K..44K, times: 4 }]
  - counter: faults
    is: { value: 7 }
