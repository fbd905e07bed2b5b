about: A task's breakpoint follows it to another CPU, and does not fire for other tasks.

events:
  stores: { event: "mem:heap:w:u", period: 1, sample: [tid, cpu] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 1 page }
  - store: heap
  - thread: { name: other, steps: [store: heap] }
  - wait: other
  - migrate: 1
  - store: { region: heap, times: 2 }

expect:
  - samples: stores
    sequence: [{ task: main, cpu: 0 }, { task: main, cpu: 1, times: 2 }]
