about: A child's exit is no hangup for the event that it inherited.
keep_contexts: true

setup:
  - migrate: 0

events:
  faults:
    { event: minor-faults:u, period: 1, inherit: true, target: { task: main, cpus: [0] }, ring: { pages: 1, drain: manual } }

workload:
  - fork: { name: child, steps: [yield] }
  - wait: child
  - poll: faults

expect:
  - { polls: faults, is: { revents: 0 } }

snapshot: none
