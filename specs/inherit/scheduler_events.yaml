about: A child's context switches and migrations are added to its parent's.
keep_contexts: true

events:
  switches: { event: context-switches, inherit: true }
  moves: { event: cpu-migrations, inherit: true }
  own_moves: cpu-migrations

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [sleep: 1ms, migrate: 1, sleep: 1ms, migrate: 0] }

expect:
  - { counter: moves, is: { value: 2 } }
  - { counter: own_moves, is: { value: 0 } }
  - { counter: switches, is: { value: ">= 4" } }
