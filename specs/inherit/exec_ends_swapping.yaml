about: After exec enables a child's event, the kernel stops swapping event contexts between child and parent, and the parent's event stays disabled.

events:
  calls: { event: "mem:alpha:x:u", inherit: true, start: disabled, enable_on_exec: true }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [exec: next, repeat: { times: 8, steps: [call: alpha, post: pong, await: ping] }] }
  - repeat: { times: 8, steps: [await: pong, call: { function: alpha, times: 9 }, post: ping] }

expect:
  - { counter: calls, is: { value: 8 } }
