about: An event whose ring is still mapped goes on signalling after its descriptor is closed.

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT }

workload:
  - map: { name: heap, size: 3 pages }
  - close: { event: faults, keep: mapping }
  - touch: heap

expect:
  - { signals: SIGRT, count: 3 }
