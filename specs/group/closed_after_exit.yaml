about: The members of a group whose task has exited can be closed in any order, and the others stay readable.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+exit%28%29+vs+event-groups"]
hazardous_before: ["3.0"]

matrix:
  order:
    leader_first: { first: alphas, then: betas, group: [1, 2, 3] }
    sibling_first: { first: betas, then: alphas, group: [1, 3] }

events:
  alphas: { event: "mem:alpha:x:u", read: [group], target: { task: child } }
  betas: { event: "mem:beta:x:u", group: alphas }
  gammas: { event: "mem:gamma:x:u", group: alphas }

setup:
  - fork: { name: child, steps: [await: go, call: alpha, call: { function: beta, times: 2 }, call: { function: gamma, times: 3 }] }

# Each event is read just before it is closed.
workload:
  - post: go
  - wait: child
  - close: $order.first
  - close: $order.then

expect:
  - { counter: alphas, is: { values.value: $order.group } }
  - { counter: betas, is: { value: 2 } }
  - { counter: gammas, is: { value: 3 } }
