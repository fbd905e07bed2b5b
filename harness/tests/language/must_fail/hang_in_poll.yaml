about: A poll that nothing wakes is named, though closing the event ends it.
timeout: 3s

events:
  faults: { event: minor-faults:u, period: 1, ring: { pages: 1, drain: manual } }

workload:
  - poll: { event: faults, timeout: 60s }

expect:
  - { polls: faults, is: { in: true } }
