about: DISABLE with the group flag disables every member, whichever member it is called on, and without the flag it disables only that event.

# One fault comes before the call, two after it, and four once the leader alone has been enabled.
matrix:
  call:
    leader: { event: leader, group: false, values: [5, 5, 5] }
    sibling: { event: middle, group: false, values: [7, 1, 7] }
    group_by_leader: { event: leader, group: true, values: [5, 1, 1] }
    group_by_sibling: { event: middle, group: true, values: [5, 1, 1] }

events:
  leader: { event: minor-faults:u, read: [group] }
  middle: { event: minor-faults:u, group: leader }
  last: { event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - store: heap
  - disable: { event: $call.event, group: $call.group }
  - touch: { region: heap, size: 3 pages }
  - enable: leader
  - touch: heap

expect:
  - counter: leader
    is: { values.value: $call.values }
