about: Each sideband bit works by itself on a CPU-wide event, but only while the event is enabled.

definitions: [&tracker { event: dummy:u, target: { cpus: [0] } }]

events:
  tasks: { <<: *tracker, track: [task] }
  names: { <<: *tracker, track: [comm] }
  idle: { <<: *tracker, track: [task, comm], start: disabled }
  # Each record must reach an event on the task as well, and only once.
  own: { event: dummy:u, track: [comm], inherit: true }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [rename: renamed] }

expect:
  - records: { event: tasks, task: child }
    sequence: [{ type: FORK }, { type: EXIT }]
  - records: { event: [names, own], task: child }
    each: event
    groups: 2
    sequence: [{ type: FORK }, { type: COMM }, { type: EXIT }]
  - { records: idle, count: 0 }
