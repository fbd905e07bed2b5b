about: REFRESH adds to what is left of the allowance, which a disable or a reset does not change.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 64K }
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
    last: { addr: heap+24K }

snapshot: transcript
