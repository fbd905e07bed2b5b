about: Measures the cost of a context switch between two tasks, one of which has events.

matrix:
  events: [1, 100]

setup:
  - migrate: 0
  - thread: { name: other, steps: [repeat: { times: 2000, steps: [await: ping, post: pong] }] }

events:
  faults: { event: minor-faults:u, copies: $events }

workload:
  - timed: { name: all, steps: [repeat: { times: 2000, steps: [post: ping, await: pong] }] }

measure:
  switch_out_and_in: { of: all.cpu_time / 2000, tolerance: 25% }
