about: A read and a control call reach every one of many live children.
keep_contexts: true

definitions:
  - &steps [await: go, call: alpha, post: ready, await: again, call: alpha, post: ready, await: leave]

events:
  single: { event: "mem:alpha:x:u", inherit: true }
  grouped: { event: "mem:alpha:x:u", inherit: true, read: [group] }

workload:
  - thread: { name: first, steps: *steps }
  - fork: { name: second, steps: *steps }
  - thread: { name: third, steps: *steps }
  - fork: { name: fourth, steps: *steps }
  - thread: { name: fifth, steps: *steps }
  - repeat: { times: 5, steps: [post: go, await: ready] }
  - disable: single
  - repeat: { times: 5, steps: [post: again, await: ready] }
  - read: { event: single, name: stopped }
  - read: { event: grouped, name: running }
  - repeat: { times: 5, steps: [post: leave] }

expect:
  - { reads: stopped, is: { value: 5 } }
  - { reads: running, is: { values.value: [10] } }
