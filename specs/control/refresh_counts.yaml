about: REFRESH with 0 enables an event with no limit, and a large limit is not truncated.

events:
  unlimited: { event: page-faults:u, period: 1, start: disabled }
  large: { event: minor-faults:u, period: 1, start: disabled }

workload:
  - map: { name: heap, size: 300 pages }
  - refresh: { event: unlimited, count: 0 }
  - refresh: { event: large, count: 259 }
  - touch: heap

expect:
  - { samples: unlimited, count: 300 }
  - { samples: large, count: 259 }
