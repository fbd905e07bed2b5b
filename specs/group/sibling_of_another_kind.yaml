about: A sibling of another kind than its running leader counts as soon as it is enabled.
unpreempted: true # a context switch would schedule the sibling in and hide the bug

events:
  leader: task-clock:u
  faults: { event: minor-faults:u, group: leader, start: disabled }

workload:
  - map: { name: heap, size: 4K }
  - enable: faults
  - store: heap

expect:
  - { counter: faults, is: { value: 1 } }

known_bug:
  link: https://git.kernel.org/torvalds/c/2d17cf1abcbe
  introduced_by: '2d17cf1abcbe ("perf: Optimize context reschedule for single PMU cases")'
  # The kernel reschedules only the groups of the sibling's own PMU, so the sibling waits for the next context switch.
  on: { kernel: ">=6.12" }
  expect:
    - { counter: faults, is: { value: 0 } }
