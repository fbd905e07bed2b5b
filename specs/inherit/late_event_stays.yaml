about: An inherited event that is opened after a fork does not reach the existing child through a swap of event contexts.

events:
  early: { event: "mem:alpha:x:u", inherit: true }
  late: { event: "mem:beta:x:u", inherit: true }

setup:
  - migrate: 0

workload:
  - thread: { name: elder, steps: [repeat: { times: 8, steps: [await: first, call: alpha, call: { function: beta, times: 20 }, post: second] }] }
  - open: late
  - thread: { name: younger, steps: [repeat: { times: 8, steps: [await: second, call: alpha, call: beta, post: third] }] }
  - repeat: { times: 8, steps: [call: alpha, call: beta, post: first, await: third] }

expect:
  - { counter: early, is: { value: 24 } }
  - { counter: late, is: { value: 16 } }
