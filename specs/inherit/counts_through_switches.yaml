about: No counts are lost when a parent and its child alternate on one CPU and the kernel swaps their event contexts.

events:
  plain: { event: minor-faults:u, inherit: true }
  per_task: { event: minor-faults:u, inherit: true, inherit_stat: true, ring: none }
  sampled: { event: minor-faults:u, inherit: true, period: 1, sample: [tid, time, addr] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 40K }
  - thread: { name: child, steps: [await: ping, store: heap+4K, post: pong, await: ping, touch: heap+20K] }
  - store: heap
  - post: ping
  - await: pong
  - touch: { region: heap+8K, size: 12K }
  - post: ping

expect:
  - counter: {}
    all: { value: 10 }
  - samples: sampled
    sequence: [{ task: main }, { task: child }, { task: main, times: 3 }, { task: child, times: 5 }]
