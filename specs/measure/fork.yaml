about: Measures the cost of starting a child that inherits events.

matrix:
  events: [1, 100]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, inherit: true, copies: $events }

workload:
  - timed: { name: all, steps: [repeat: { times: 100, steps: [fork: child, wait: child] }] }

# The child frees its events, and the time until it is reaped includes that.
measure:
  fork: { of: all.cpu_time / 100, tolerance: 25% }
  fork_and_exit: { of: all.duration / 100, tolerance: 25% }
