about: After a task and all its children have exited, a group read has each member's total, and a group ioctl still reaches every member.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+tear-down+of+inherited+group+events"]
keep_contexts: true
hazardous_before: ["3.0"]

events:
  alphas: { event: "mem:alpha:x:u", inherit: true, read: [group, id], target: { task: parent } }
  betas: { event: "mem:beta:x:u", inherit: true, group: alphas }
  gammas: { event: "mem:gamma:x:u", inherit: true, group: alphas }
  # This event is not inherited, which stops the kernel from swapping event contexts between the parent and its
  # children.
  parents_own: { event: dummy:u, target: { task: parent } }

definitions:
  - &calls [call: alpha, call: { function: beta, times: 2 }, call: { function: gamma, times: 3 }]

setup:
  - fork:
      name: parent
      steps: [await: go, fork: { name: first, steps: *calls }, wait: first, thread: { name: second, steps: *calls }, *calls]

workload:
  - post: go
  - wait: parent
  - read: { event: alphas, name: total }
  - reset: { event: betas, group: true }

expect:
  - { reads: total, is: { values.value: [3, 6, 9], values.id: [alphas, betas, gammas] } }
  # A reset does not clear the counts of children that have exited.
  - { counter: alphas, is: { values.value: [2, 4, 6] } }
