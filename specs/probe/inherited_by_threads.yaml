about: An inherited uprobe counts the hits of every thread, also after other threads have ended.
keep_contexts: true # a uprobe is tied to its task's mm, so it misses hits after a context swap

matrix:
  probe: [uprobe, uretprobe]

events:
  calls: { event: "${probe}:alpha", period: 1, sample: [tid], inherit: true }

workload:
  - thread: { name: late, steps: [await: go, call: { function: alpha, times: 3 }] }
  - thread: { name: early, steps: [call: { function: alpha, times: 2 }] }
  - [wait: early, post: go, wait: late]
  - call: alpha

expect:
  - { counter: calls, is: { value: 6 } }
  - { samples: { task: early }, count: 2 }
  - { samples: { task: late }, count: 3 }
  - { samples: { task: main }, count: 1 }
