about: prctl acts on the events that a task opened on others, and not on those that it inherited.

events:
  inherited: { event: minor-faults:u, inherit: true }
  on_elder: { event: minor-faults:u, target: { task: elder } }

setup:
  - map: { name: heap, size: 7 pages }
  - fork: { name: elder, steps: [await: go, store: heap, post: done, await: go, touch: heap] }

workload:
  - fork: { name: child, steps: [prctl: disable, touch: heap+4 pages] }
  - wait: child
  - post: go
  - await: done
  - prctl: disable
  - post: go

expect:
  - { counter: inherited, is: { value: 3 } }
  - { counter: on_elder, is: { value: 1 } }
