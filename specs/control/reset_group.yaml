about: RESET with the group flag zeroes every member, whichever member it is called on, and without the flag it zeroes only that event.

matrix:
  call:
    leader: { event: leader, group: false, values: [5, 7, 7] }
    sibling: { event: middle, group: false, values: [7, 5, 7] }
    group_by_leader: { event: leader, group: true, values: [5, 5, 5] }
    group_by_sibling: { event: middle, group: true, values: [5, 5, 5] }

events:
  leader: { event: minor-faults:u, read: [group] }
  middle: { event: minor-faults:u, group: leader }
  last: { event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - touch: { region: heap, size: 2 pages }
  - reset: { event: $call.event, group: $call.group }
  - touch: heap

expect:
  - counter: leader
    is: { values.value: $call.values }
