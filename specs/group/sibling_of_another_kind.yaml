about: A sibling of another kind than its running leader counts as soon as it is enabled.
unpreempted: true # a context switch would schedule the sibling in and hide the bug

events:
  leader: task-clock:u
  faults: { event: minor-faults:u, group: leader, start: disabled }

workload:
  - map: { name: heap, size: 1 page }
  - enable: faults
  - store: heap

expect:
  - { counter: faults, is: { value: 1 } }

known_bug:
  bug: enabled-sibling-starts-late
  expect:
    - { counter: faults, is: { value: 0 } }
