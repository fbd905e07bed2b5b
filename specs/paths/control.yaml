about: A count survives a disable and an enable, and a reset clears it, for a leader or a sibling and however the event is attached.
keep_contexts: true
use: shared.yaml

matrix:
  target: $from_outside

definitions:
  - &turn [post: go, await: ready, read: first]

setup: [migrate: 0]

events:
  first: { <<: $target.keys, event: "mem:alpha:x:u", read: [group] }
  second: { <<: $target.keys, event: "mem:beta:x:u", group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - repeat: { times: 6, steps: [post: ready, await: go, call: alpha, call: { function: beta, times: 3 }] }
  - await: ready
  - $target.after
  - *turn
  - disable: first
  - *turn
  - enable: first
  - disable: second
  - *turn
  - enable: second
  - *turn
  - reset: second
  - *turn
  - post: go

expect:
  - reads: first
    sequence: [values.value: [1, 3], values.value: [1, 3], values.value: [2, 3], values.value: [3, 6], values.value: [4, 3]]
