about: On AMD, a pinned group that has all six counters keeps a flexible group from counting, and a pinned event from being read.
requires: [hardware, zen, free_cycle_counter]

events:
  holder: { event: "instructions:uD", read: [time_enabled, time_running] }
  held: { event: "branches:u", group: holder, copies: 5 }
  flexible: { event: "branches:u", read: [group, time_running], start: disabled }
  faults: { event: minor-faults:u, group: flexible }
  rival: { event: "branches:uD", start: disabled }

workload:
  - map: { name: heap, size: 5 pages }
  - enable: flexible
  - enable: rival
  - touch: { region: heap, size: 2 pages }
  - spin: { loops: 2_000_000 }
  - read: { event: flexible, name: blocked }
  - read: { event: rival, name: beaten }
  - disable: holder
  - sleep: 1ms # the group gets its next chance when the task is scheduled in
  - touch: heap
  - spin: { loops: 2_000_000 }

expect:
  - { counter: holder, is: { value: "> 0", time_running: time_enabled } }
  - { reads: blocked, is: { time_running: 0, values.value: [0, 0] } }
  - { reads: beaten, is: { bytes: 0 } }
  - { counter: flexible, is: { values.value: ["> 0", 3] } }

snapshot: none
