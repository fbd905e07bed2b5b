about: When a child's exec removes one member of an inherited group, the other keeps counting in the child, and the parent keeps both.
since: "5.13"
keep_contexts: true
hazardous_before: ["6.1.191", "6.6.154", "6.12.105", "6.18.45", "7.1.9", "7.2"]

matrix:
  removed:
    leader: { leader: true, sibling: false, values: [5, 7] }
    sibling: { leader: false, sibling: true, values: [7, 5] }

events:
  leader: { event: "mem:alpha:x:u", inherit: true, remove_on_exec: $removed.leader, read: [group] }
  sibling: { event: "mem:beta:x:u", inherit: true, remove_on_exec: $removed.sibling, group: leader }

definitions:
  - &calls [call: alpha, call: beta]

workload:
  - fork: { name: child, steps: [*calls, exec: next, sleep: 1ms, repeat: { times: 2, steps: *calls }] }
  - wait: child
  - repeat: { times: 4, steps: *calls }

expect:
  - { counter: leader, is: { values.value: $removed.values } }
