about: MODIFY_ATTRIBUTES takes effect at once in a descendant that is running on another CPU, and in the tasks that it starts.
links: [https://git.kernel.org/torvalds/c/47f661eca070]
keep_contexts: true
requires: ["linux:5.13"]

setup:
  - migrate: 0
  - map: { name: cell, size: 1 page, populate: true }

events:
  watch: { event: "mem:alpha:x:u", inherit: true }

workload:
  - fork:
      name: child
      steps:
        - fork:
            name: grandchild
            steps:
              - migrate: 1
              - post: ready
              - await: { gate: go, busy: true }
              - call: alpha
              - store: { region: cell, times: 2 }
              - fork: { name: late, steps: [call: alpha, store: { region: cell, times: 4 }] }
  - await: ready
  - modify: { event: watch, to: "mem:cell/1:w:u" }
  - post: go

expect:
  - { counter: watch, is: { value: 6 } }
