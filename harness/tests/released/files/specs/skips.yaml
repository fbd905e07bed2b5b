about: A hazardous spec skips on every machine, unless it is asked for.
tags: [hazardous]
requires: [perf_events]

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 1 }

workload:
  - map: { name: heap, size: 16K }
  - touch: heap

expect:
  - samples: faults
    count: 4
