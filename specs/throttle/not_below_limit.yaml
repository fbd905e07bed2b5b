about: Neither a timer within the allowed rate nor a burst of faults is throttled.

events:
  timer: { event: cpu-clock:u, period: 5_000_000 }
  faults: { event: minor-faults:u, period: 1 }

workload:
  - map: { name: heap, size: 2M }
  - touch: heap
  - spin: { for: 10ms }

expect:
  - records: { type: [THROTTLE, UNTHROTTLE] }
    count: 0
  - samples: faults
    count: 512
