about: REFRESH adds to the number of overflows still allowed, and neither a disable nor a reset changes that number.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 16 pages }
  - refresh: { event: faults, count: 3 }
  - store: heap
  - refresh: { event: faults, count: 4 }
  - disable: faults
  - reset: faults
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    count: 7
    last: { addr: heap+6 pages }

snapshot: transcript
