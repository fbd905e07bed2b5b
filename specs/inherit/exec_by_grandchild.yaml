about: enable_on_exec is inherited through tasks that do not exec, and takes effect in each descendant that does.
keep_contexts: true

events:
  calls: { event: "mem:alpha:x:u", inherit: true, start: disabled, enable_on_exec: true }

workload:
  - fork:
      name: child
      steps:
        - fork: { name: first, steps: [call: alpha, exec: one, call: { function: alpha, times: 2 }] }
        - wait: first
        - call: alpha
        - fork: { name: second, steps: [exec: two, call: { function: alpha, times: 5 }] }

expect:
  - { counter: calls, is: { value: 7 } }
