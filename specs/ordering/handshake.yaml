about: Samples of two tasks that take turns on two CPUs are in the order of their turns.

matrix:
  clock: [monotonic, monotonic_raw]

setup:
  - migrate: 0

events:
  stores: { event: mem:cell/8:w:u, period: 1, sample: [tid, time, cpu], inherit: true, clockid: $clock }

workload:
  - map: { name: cell, size: 1 page }
  - thread:
      name: partner
      steps: [migrate: 1, repeat: { times: 4, steps: [await: yours, store: cell, post: mine] }]
  - repeat: { times: 4, steps: [store: cell, post: yours, await: mine] }

expect:
  - { samples: stores, count: 8, cycle: [{ task: main, cpu: 0 }, { task: partner, cpu: 1 }] }
