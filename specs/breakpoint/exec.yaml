about: An exec frees the slots of ptrace's breakpoints, keeps perf's breakpoints, and enables those that have enable_on_exec.
requires: [x86_64]

setup:
  - map: { name: old, size: 1 page }
  - fork:
      name: child
      steps:
        - await: go
        - store: old
        - store: old+8
        - exec: { name: next, steps: [map: { name: new, size: 1 page, at: old }, store: new, store: new+8, post: ready, await: done] }

definitions: [&child { target: { task: child } }]

events:
  kept: { <<: *child, event: "mem:old/1:w:u" }
  waiting: { <<: *child, event: "mem:old+8/1:w:u", enable_on_exec: true, start: disabled }
  spare: { <<: *child, event: "mem:old+16/1:w:u", copies: { most: 8, until: ENOSPC } }

workload:
  - ptrace: { task: child, set: { dr0: alpha, dr1: beta, dr7: 5 } }
  - [post: go, await: ready]
  - open: [spare]
  - post: done

expect:
  - { counter: kept, is: { value: 2 } }
  - { counter: waiting, is: { value: 1 } }
  - { counter: spare, is: { copies: 2 } }
