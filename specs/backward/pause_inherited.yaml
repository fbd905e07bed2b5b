about: Pausing a ring buffer also stops the records of children, on every CPU.
keep_contexts: true

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, addr], inherit: true, ring: { pages: 1, overwrite: true } }

workload:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [migrate: 1, await: paused, touch: heap+1 page, post: touched, await: resumed, store: heap] }
  - pause: faults
  - post: paused
  - await: touched
  - resume: faults
  - post: resumed
  - wait: child

expect:
  - { samples: faults, is: { task: child, addr: heap+0 } }
  - { records: LOST, is: { id: faults, lost: 2 } }
