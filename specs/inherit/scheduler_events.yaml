about: A child's context switches and migrations are added to its parent's.

events:
  switches: { event: context-switches, inherit: true }
  moves: { event: cpu-migrations, inherit: true }
  own_moves: cpu-migrations
  anchor: dummy:u # not inherited, so parent and child never swap their events

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [sleep: 1ms, migrate: 1, sleep: 1ms, migrate: 0] }

expect:
  - { counter: moves, is: { value: 2 } }
  - { counter: own_moves, is: { value: 0 } }
  - { counter: switches, is: { value: ">= 4" } }

snapshot: none
