about: Redirecting an event also moves the samples of children that inherited it earlier.
keep_contexts: true

setup:
  - migrate: 0

definitions:
  - &here { sample: [identifier, addr], target: { task: main, cpus: [0] } }

events:
  one: { <<: *here, event: dummy:u, ring: { pages: 1, drain: manual } }
  two: { <<: *here, event: dummy:u, ring: { pages: 1, drain: manual } }
  faults: { <<: *here, event: minor-faults:u, period: 1, inherit: true, ring: none }

workload:
  - map: { name: heap, size: 3 pages }
  - redirect: { event: faults, to: one }
  - thread: { name: child, steps: [store: heap, post: stored, await: moved, touch: heap+1 page] }
  - await: stored
  - redirect: { event: faults, to: two }
  - post: moved
  - wait: child

expect:
  - { page: one, is: { data_head: 24 } }
  - { page: two, is: { data_head: 2 * 24 } }

snapshot: none
