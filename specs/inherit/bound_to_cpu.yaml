about: A child's copy of an event is bound to the same CPU.
keep_contexts: true

definitions: [&faults { event: minor-faults:u, inherit: true }]

events:
  first: { <<: *faults, target: { task: main, cpus: [0] } }
  second: { <<: *faults, target: { task: main, cpus: [1] } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 7 pages }
  - fork: { name: child, steps: [touch: { region: heap, size: 2 pages }, migrate: 1, touch: heap] }

expect:
  - { counter: first, is: { value: 2 } }
  - { counter: second, is: { value: 5 } }
