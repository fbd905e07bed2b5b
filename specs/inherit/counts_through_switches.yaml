about: No counts are lost when a parent and its child alternate on one CPU and the kernel swaps their event contexts.

events:
  plain: { event: minor-faults:u, inherit: true }
  per_task: { event: minor-faults:u, inherit: true, inherit_stat: true, ring: none }
  sampled: { event: minor-faults:u, inherit: true, period: 1, sample: [tid, time, addr] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 10 pages }
  - thread: { name: child, steps: [await: ping, store: heap+1 page, post: pong, await: ping, touch: heap+5 pages] }
  - store: heap
  - post: ping
  - await: pong
  - touch: { region: heap+2 pages, size: 3 pages }
  - post: ping

expect:
  - counter: {}
    all: { value: 10 }
  - samples: sampled
    sequence: [{ task: main }, { task: child }, { task: main, times: 3 }, { task: child, times: 5 }]
