about: A sibling that joins a running group counts from then on, and makes the group's read longer.

events:
  leader: { event: minor-faults:u, read: [group, id] }
  early: { event: minor-faults:u, group: leader, read: [group] }
  late: { event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - touch: { region: heap, size: 2 pages }
  - read: { event: leader, name: before }
  - open: [late]
  - touch: heap
  - read: { event: leader, size: 40, fails: ENOSPC }
  - read: { event: leader, name: after }

expect:
  - reads: before
    is: { bytes: 40, values.value: [2, 2] }
  - reads: after
    is: { bytes: 56, values.value: [7, 7, 5], values.id: [leader, early, late] }
  - counter: early
    is: { values.value: [7, 7, 5] }
