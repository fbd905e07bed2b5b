about: An inherited event includes the counts of all the threads of a child that was killed.
keep_contexts: true

events:
  alphas: { event: "mem:alpha:x:u", inherit: true, read: [group] }
  betas: { event: "mem:beta:x:u", inherit: true, group: alphas }

workload:
  - fork:
      name: child
      ends: SIGKILL
      steps:
        - call: alpha
        - thread: { name: worker, steps: [call: { function: alpha, times: 2 }, call: { function: beta, times: 5 }, post: done, sleep: 20s] }
  - await: done
  - kill: child
  - wait: { task: child, reap: false }
  - read: { event: alphas, name: zombie }
  - wait: child

expect:
  - { reads: zombie, is: { values.value: [3, 5] } }
  - { counter: alphas, is: { values.value: [3, 5] } }
