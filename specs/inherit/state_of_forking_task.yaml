about: A grandchild's copy of an event starts in the current state of its parent's copy, not in the state that the event was opened with.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, start: disabled }
  stopped: { event: minor-faults:u, inherit: true, start: open }

workload:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [await: go, fork: { name: grandchild, steps: [touch: heap] }] }
  - enable: faults
  - disable: stopped
  - post: go

expect:
  - { counter: faults, is: { value: 3 } }
  - { counter: stopped, is: { value: 0 } }
