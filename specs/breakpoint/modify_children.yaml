about: MODIFY_ATTRIBUTES reaches live children, and those started later.
since: "5.13"
keep_contexts: true

events:
  calls: { event: "mem:alpha:x:u", inherit: true, inherit_thread: true }

workload:
  - thread: { name: early, steps: [await: go, call: alpha, call: { function: beta, times: 2 }] }
  - modify: { event: calls, to: { event: "mem:beta:x:u" } }
  - post: go
  - thread: { name: late, steps: [call: alpha, call: { function: beta, times: 4 }] }

expect:
  - counter: calls
    is: { value: 6 }
