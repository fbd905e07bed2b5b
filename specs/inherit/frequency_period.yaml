about: In frequency mode a child starts from the period that its parent has reached, and not from 1.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+sample_period+transfer+on+inherit"]
keep_contexts: true

events:
  # At one sample per second, any adjustment makes the period much longer than the child's three faults.
  faults: { event: minor-faults:u, inherit: true, freq: 1, sample: [tid, period] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 64 pages }
  - map: { name: later, size: 3 pages }
  - touch: heap
  - thread: { name: child, steps: [touch: later] }

expect:
  - { samples: { task: main }, first: { period: 1 } }
  - { samples: { task: child }, count: 0 }
  - { counter: faults, is: { value: 67 } }
