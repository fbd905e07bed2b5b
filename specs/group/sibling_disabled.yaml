about: A sibling can be disabled and enabled on its own, and the rest of its group goes on.

events:
  leader: { event: minor-faults:u, read: [group] }
  paused: { event: minor-faults:u, group: leader }
  late: { event: minor-faults:u, group: leader, start: disabled }
  last: { event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 15 pages }
  - store: heap
  - disable: paused
  - touch: { region: heap, size: 3 pages }
  - enable: late
  - touch: { region: heap, size: 7 pages }
  - enable: paused
  - touch: heap

expect:
  - counter: leader
    is: { values.value: [15, 9, 12, 15] }
