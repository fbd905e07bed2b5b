about: In a child's sample, a group read has that child's own counts under the ids of the events that were opened.
since: "6.12"
keep_contexts: true

events:
  first: { event: "mem:alpha:x:u", inherit: true }
  second: { event: "mem:beta:x:u", inherit: true, group: first, period: 1, sample: [tid, read], read: [group, id] }
  third: { event: "mem:gamma:x:u", inherit: true, group: first }

setup:
  - migrate: 0

workload:
  - call: { function: alpha, times: 5 }
  - call: { function: gamma, times: 7 }
  - fork: { name: child, steps: [call: { function: alpha, times: 2 }, call: { function: gamma, times: 3 }, call: beta] }

expect:
  - samples: second
    is: { task: child, read.values.value: [2, 1, 3], read.values.id: [first, second, third] }
