about: A child's copy of an event starts in the state, enabled or disabled, that the forking task's event has at the fork.
keep_contexts: true

events:
  turned_on: { event: minor-faults:u, inherit: true, start: disabled }
  turned_off: { event: minor-faults:u, inherit: true, start: open }
  never_on: { event: minor-faults:u, inherit: true, start: disabled }
  leader: { event: dummy:u, inherit: true }
  sibling_on: { event: minor-faults:u, inherit: true, group: leader }
  sibling_off: { event: minor-faults:u, inherit: true, group: leader, start: disabled }
  off_leader: { event: dummy:u, inherit: true, start: disabled }
  held_back: { event: minor-faults:u, inherit: true, group: off_leader }

workload:
  - map: { name: heap, size: 3 pages }
  - enable: turned_on
  - disable: turned_off
  - fork: { name: child, steps: [store: heap, thread: { name: grandchild, steps: [touch: heap+1 page] }] }

expect:
  - counter: { event: [turned_on, sibling_on] }
    all: { value: 3 }
  - counter: { event: [turned_off, never_on, sibling_off, held_back] }
    all: { value: 0 }
