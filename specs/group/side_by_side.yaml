about: A control call on one group leaves another alone.

events:
  one: { event: minor-faults:u, read: [group] }
  two: { event: minor-faults:u, read: [group] }
  of_one: { event: page-faults:u, group: one }
  of_two: { event: page-faults:u, group: two }

workload:
  - map: { name: heap, size: 7 pages }
  - store: heap
  - reset: { event: two, group: true }
  - touch: { region: heap, size: 3 pages }
  - disable: { event: one, group: true }
  - touch: heap

expect:
  - { counter: one, is: { values.value: [3, 3] } }
  - { counter: two, is: { values.value: [6, 6] } }
