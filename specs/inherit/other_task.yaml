about: An inherited event on another task counts its descendants, and hangs up once they and the task are gone.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, target: { task: parent, cpus: [0] }, ring: { drain: manual } }

setup:
  - migrate: 0
  - map: { name: heap, size: 7 pages }
  - fork: { name: parent, steps: [await: go, store: heap, fork: { name: child, steps: [touch: heap+1 page, post: ready, await: done] }] }

workload:
  - post: go
  - await: ready
  - poll: { event: faults, name: alive }
  - post: done
  - wait: parent
  - poll: { event: faults, name: gone }

expect:
  - { polls: alive, is: { hup: false } }
  - { polls: gone, is: { hup: true } }
  - { counter: faults, is: { value: 7 } }
