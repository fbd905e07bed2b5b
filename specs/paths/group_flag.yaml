about: An ioctl with the group flag on the last sibling reaches every member, however the group is attached.
links:
  - https://git.kernel.org/torvalds/c/724b6daa13e1
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf_event_for_each%28%29+to+use+sibling"
keep_contexts: true
use: shared.yaml

matrix:
  target: $from_outside

definitions:
  - &turn [post: go, await: ready, read: first]

setup: [migrate: 0]

events:
  first: { <<: $target.keys, event: "mem:alpha:x:u", read: [group] }
  second: { <<: $target.keys, event: "mem:beta:x:u", group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - repeat: { times: 5, steps: [post: ready, await: go, call: alpha, call: { function: beta, times: 3 }] }
        - post: ready
  - await: ready
  - $target.after
  - *turn
  - disable: { event: second, group: true }
  - *turn
  - enable: first
  - *turn
  - disable: first
  - enable: { event: second, group: true }
  - *turn
  - reset: { event: second, group: true }
  - read: first
  - post: go

expect:
  - reads: first
    sequence: [values.value: [1, 3], values.value: [1, 3], values.value: [2, 3], values.value: [3, 6], values.value: [0, 0]]
