about: A child's overflow that also wakes the ring sends one signal, as the parent's does.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, period: 1, signal: SIGRT, wakeup_events: 1 }

workload:
  - map: { name: heap, size: 3 pages }
  - block: SIGRT
  - fork: { name: child, steps: [touch: heap] }

expect:
  - { pending: faults, count: 3 }

known_bug:
  bug: inherited-overflow-signals-twice
  expect:
    - { pending: faults, count: 6 }
