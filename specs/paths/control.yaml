about: A count survives disabling and enabling, and goes at a reset, on each way of attaching an event and for a sibling as for a leader.

matrix:
  target:
    other_task: { keys: { target: { task: worker } }, before: [], after: [open: { events: [first, second] }] }
    inherited: { keys: { inherit: true }, before: [open: { events: [first, second] }], after: [] }
    cpu_wide: { keys: { target: { cpus: [1] } }, before: [open: { events: [first, second] }], after: [] }

definitions:
  - &turn [post: go, await: ready, read: first]

setup: [migrate: 0]

events:
  first: { <<: $target.keys, event: "mem:alpha:x:u", read: [group] }
  second: { <<: $target.keys, event: "mem:beta:x:u", group: first }
  anchor: dummy:u # not inherited, so parent and child never swap their events

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - repeat: { times: 6, steps: [post: ready, await: go, call: alpha, call: { function: beta, times: 3 }] }
  - await: ready
  - $target.after
  - repeat: { times: 1, steps: *turn }
  - disable: first
  - repeat: { times: 1, steps: *turn }
  - enable: first
  - disable: second
  - repeat: { times: 1, steps: *turn }
  - enable: second
  - repeat: { times: 1, steps: *turn }
  - reset: second
  - repeat: { times: 1, steps: *turn }
  - post: go

expect:
  - reads: first
    sequence: [values.value: [1, 3], values.value: [1, 3], values.value: [2, 3], values.value: [3, 6], values.value: [4, 3]]

snapshot: none
