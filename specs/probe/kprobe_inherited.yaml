about: Kprobes on one function each keep their own tasks and filter, and one goes on when the other is closed.
keep_contexts: true

definitions: [&call { syscall: { call: getsid, args: [0] } }]

events:
  own: "kprobe:sys_getsid"
  inherited: { event: "kprobe:sys_getsid", inherit: true, filter: comm != "ignored" }

workload:
  - *call
  - fork: { name: child, steps: [*call, *call, rename: ignored, *call] }
  - wait: child
  - close: own
  - *call

expect:
  - { counter: own, is: { value: 1 } }
  - { counter: inherited, is: { value: 4 } }
