about: An inherited probe event fires at its sites after forks and an exec, and a child without the event runs normally and is not counted.
since: "5.4"
keep_contexts: true

probes:
  calls: { at: [uprobe:alpha, uprobe:beta] }

definitions: [&both [call: alpha, call: beta]]

events:
  own: "perfspec:calls"
  inherited: { event: "perfspec:calls", inherit: true }
  waiting: { event: "perfspec:calls", inherit: true, enable_on_exec: true, start: disabled }

workload:
  - thread: { name: sibling, steps: *both }
  - wait: sibling
  - fork:
      name: child
      steps:
        - *both
        - exec: { name: next, steps: [*both, fork: { name: grandchild, steps: *both }] }
  - wait: child
  - *both

expect:
  - { counter: own, is: { value: 2 } }
  - { counter: inherited, is: { value: 10 } }
  - { counter: waiting, is: { value: 4 } }
