about: A breakpoint that is moved and disabled in one call later fires only at the new address, however it is attached.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fhw_breakpoint%3A+Modify+breakpoint+even+if+the+new+attr+has+disabled+set"
since: "5.13"
keep_contexts: true
use: ../paths/shared.yaml

matrix:
  target:
    other_task: $from_outside.other_task
    inherited: { keys: { inherit: true, inherit_thread: true }, before: $from_outside.inherited.before, after: [] }
    cpu_wide: $from_outside.cpu_wide

definitions:
  - &turn [post: go, await: ready, read: first]

setup: [migrate: 0]

events:
  first: { <<: $target.keys, event: "mem:alpha:x:u", read: [group] }
  second: { <<: $target.keys, event: "mem:gamma:x:u", group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - repeat:
            times: 6
            steps:
              - post: ready
              - await: go
              - call: alpha
              - call: { function: beta, times: 10 }
              - call: { function: gamma, times: 2 }
              - call: { function: delta, times: 20 }
  - await: ready
  - $target.after
  - *turn
  - modify: { event: first, to: { event: "mem:beta:x:u", disabled: true } }
  - *turn
  - enable: first
  - *turn
  - modify: { event: second, to: "mem:delta:x:u" }
  - *turn
  - modify: { event: first, to: "mem:alpha:x:u" }
  - *turn
  - post: go

expect:
  - reads: first
    sequence: [values.value: [1, 2], values.value: [1, 2], values.value: [11, 4], values.value: [21, 24], values.value: [22, 44]]
