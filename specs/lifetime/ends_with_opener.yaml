about: An event on another task counts and signals no more once the only process that had its descriptor has ended.

events:
  calls: { event: "mem:alpha:x:u", period: 1, signal: { name: SIGRT, to: main }, target: { task: main } }

workload:
  - fork: { name: opener, files: copy, steps: [open: calls, post: opened, await: called] }
  - [await: opened, call: alpha, post: called]
  - wait: opener
  - call: { function: alpha, times: 2 }

expect:
  - { signals: SIGRT, count: 1 }
  - { counter: calls, is: { value: 1 } }
