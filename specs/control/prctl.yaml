about: prctl disables and enables every event that the calling task opened, and no other.

events:
  first: minor-faults:u
  second: { event: page-faults:u, start: disabled }
  sibling: { event: minor-faults:u, group: first }
  foreign: { event: minor-faults:u, target: { task: main } }

workload:
  - map: { name: heap, size: 7 pages }
  - thread: { name: observer, steps: [open: [foreign], post: opened, await: done] }
  - await: opened
  - store: heap
  - prctl: disable
  - touch: { region: heap, size: 3 pages }
  - prctl: enable
  - touch: heap
  - post: done

expect:
  - { counter: first, is: { value: 5 } }
  - { counter: second, is: { value: 4 } }
  - { counter: sibling, is: { value: 5 } }
  - { counter: foreign, is: { value: 7 } }
