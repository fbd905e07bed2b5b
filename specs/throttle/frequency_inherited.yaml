about: In frequency mode a child starts from the period that its parent has reached, and not from 1.
keep_contexts: true

setup: [migrate: 0]

events:
  faults: { event: minor-faults:u, freq: 1, sample: [tid, period], inherit: true }

workload:
  - [map: { name: heap, size: 16 pages }, map: { name: more, size: 2 pages }, touch: heap]
  - thread: { name: child, steps: [touch: more] }

expect:
  - { samples: faults, all: { task: main } }
  - { counter: faults, is: { value: 18 } }
