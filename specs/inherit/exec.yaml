about: A child keeps an inherited event through an exec, and enable_on_exec then enables that child's copy alone.

# The child and the grandchild store six times, and the parent once.
matrix:
  start:
    enabled: { keys: {}, stores: 7 }
    on_exec: { keys: { start: disabled, enable_on_exec: true }, stores: 6 }

events:
  stores: { <<: $start.keys, event: "mem:heap:w:u", inherit: true }

workload:
  - fork:
      name: child
      steps:
        - exec: next
        - map: { name: heap, size: 4K }
        - store: { region: heap, times: 2 }
        - fork: { name: grandchild, steps: [store: { region: heap, times: 4 }] }
  - wait: child
  - map: { name: own, size: 4K, at: heap }
  - store: own

expect:
  - counter: stores
    is: { value: $start.stores }

snapshot: none
