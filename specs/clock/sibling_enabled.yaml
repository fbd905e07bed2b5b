about: A clock event counts at once when it is enabled in a running group whose leader is another kind of software event.
unpreempted: true # a context switch would schedule the sibling in and hide the bug

matrix:
  clock: [cpu-clock, task-clock]

events:
  leader: dummy:u
  sibling: { event: "${clock}:u", group: leader, start: disabled }

workload: [enable: sibling, spin: { for: 500us }, read: { event: sibling, name: seen }]

expect:
  - { reads: seen, is: { value: ">= 375us" } }

# The kernel reschedules only the groups of the clock's own PMU, and this group belongs to its leader's PMU.
known_bug:
  link: https://git.kernel.org/torvalds/c/2d17cf1abcbe
  introduced_by: '2d17cf1abcbe ("perf: Optimize context reschedule for single PMU cases")'
  on: { kernel: ">=6.12" }
  expect:
    - { reads: seen, is: { value: 0 } }
