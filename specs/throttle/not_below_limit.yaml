about: Neither a timer within the allowed rate nor a burst of faults is throttled.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+throttle+logic"

events:
  timer: { event: cpu-clock:u, period: 5_000_000 }
  faults: { event: minor-faults:u, period: 1 }

workload:
  - map: { name: heap, size: 512 pages }
  - touch: heap
  - spin: { for: 10ms }

expect:
  - records: { type: [THROTTLE, UNTHROTTLE] }
    count: 0
  - samples: faults
    count: 512
