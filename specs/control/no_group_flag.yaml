about: With FD_NO_GROUP, an event does not join the group whose descriptor it is given.

events:
  leader: { event: dummy:u, read: [group], start: disabled }
  apart: { event: minor-faults:u, group: leader, flags: [fd_no_group] }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - { counter: leader, is: { nr: 1 } }
  - { counter: apart, is: { value: 3 } }
