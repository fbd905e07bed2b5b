about: RESET zeroes every member with the group flag, whichever it is called on, and one event without it.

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
  - map: { name: heap, size: 28K }
  - touch: { region: heap, size: 8K }
  - reset: { event: $call.event, group: $call.group }
  - touch: heap

expect:
  - counter: leader
    is: { values.value: $call.values }
