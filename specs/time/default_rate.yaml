about: The default clock counts nanoseconds, also while the task sleeps.

setup:
  - migrate: 0

events:
  # At each fault, `default` fires first.
  default: { event: page-faults:u, period: 1, sample: [time, addr] }
  known: { event: minor-faults:u, period: 1, sample: [time, addr], clockid: monotonic_raw }

workload:
  - map: { name: heap, size: 4 pages }
  - touch: { region: heap, size: 2 pages }
  - sleep: 10ms
  - touch: heap+2 pages

expect:
  - { samples: { event: known }, name: outer, count: 4 }
  - { samples: { event: known, addr: heap+1 page..2 pages }, name: inner, count: 2 }
  - { samples: { event: default, addr: heap+1 page }, name: begin, count: 1 }
  - samples: { event: default, addr: heap+3 pages }
    is:
      time:
        all_of:
          - ">= begin.first.time + 75% * inner.last.time - 75% * inner.first.time"
          - "<= begin.first.time + 125% * outer.last.time - 125% * outer.first.time"
