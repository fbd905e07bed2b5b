about: After exec removes one of a child's events, the kernel stops swapping event contexts between child and parent, and the parent keeps both events.
since: "5.13"

events:
  removed: { event: "mem:alpha:x:u", inherit: true, remove_on_exec: true }
  kept: { event: "mem:beta:x:u", inherit: true }

setup:
  - migrate: 0

workload:
  - fork:
      name: child
      steps: [exec: next, repeat: { times: 8, steps: [call: { function: alpha, times: 9 }, call: beta, post: pong, await: ping] }]
  - repeat: { times: 8, steps: [await: pong, call: alpha, call: beta, post: ping] }

expect:
  - { counter: removed, is: { value: 8 } }
  - { counter: kept, is: { value: 16 } }
