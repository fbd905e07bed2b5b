about: An event counts and samples only while it is enabled, and neither call nests.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 6 pages }
  - store: heap
  - enable: faults
  - enable: faults
  - store: heap+1 page
  - disable: faults
  - store: heap+2 pages
  - disable: faults
  - sleep: 1ms
  - store: heap+3 pages
  - enable: faults
  - touch: heap+4 pages

expect:
  - samples: faults
    sequence: [{ addr: heap+1 page }, { addr: heap+4 pages }, { addr: heap+5 pages }]
  - counter: faults
    is: { value: 3 }
