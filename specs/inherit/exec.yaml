about: A child keeps an inherited event through an exec, and enable_on_exec then enables that child's copy alone.
keep_contexts: true

# Six of the eight stores follow the exec, in the child or the grandchild.
matrix:
  start:
    enabled: { keys: {}, stores: 8 }
    on_exec: { keys: { start: disabled, enable_on_exec: true }, stores: 6 }

events:
  stores: { <<: $start.keys, event: "mem:heap:w:u", inherit: true }

workload:
  - map: { name: heap, size: 1 page }
  - fork:
      name: child
      steps:
        - store: heap
        - exec: next
        - map: { name: again, size: 1 page, at: heap }
        - store: { region: again, times: 2 }
        - fork: { name: grandchild, steps: [store: { region: again, times: 4 }] }
  - wait: child
  - store: heap

expect:
  - counter: stores
    is: { value: $start.stores }
