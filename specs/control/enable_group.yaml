about: ENABLE with the group flag enables every member, whichever member it is called on, and without the flag it enables only that event.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+fix+ioctl%28%29s"]

matrix:
  call:
    leader: { event: leader, group: false, values: [3, 0, 0] }
    sibling: { event: middle, group: false, values: [0, 0, 0] }
    group_by_leader: { event: leader, group: true, values: [3, 3, 3] }
    group_by_sibling: { event: middle, group: true, values: [3, 3, 3] }

events:
  leader: { event: minor-faults:u, read: [group], start: disabled }
  middle: { event: minor-faults:u, group: leader, start: disabled }
  last: { event: minor-faults:u, group: leader, start: disabled }

workload:
  - map: { name: heap, size: 3 pages }
  - enable: { event: $call.event, group: $call.group }
  - touch: heap

expect:
  - counter: leader
    is: { values.value: $call.values }
