about: On AMD, a pinned CPU-wide group that needs all six counters displaces a pinned per-task event, which stays in the error state until it is enabled again.
requires: [hardware, zen, free_cycle_counter]
alone: true

events:
  own: { event: "branches:uD" }
  on_cpu: { event: "branches:uD", target: { cpus: [0] }, start: disabled }
  siblings: { event: "branches:u", group: on_cpu, copies: 5 }

setup:
  - migrate: 0

workload:
  - spin: { loops: 2_000_000 }
  - read: { event: own, name: before }
  - enable: on_cpu
  - spin: { loops: 2_000_000 }
  - disable: on_cpu
  - sleep: 1ms
  - read: { event: own, name: beaten }
  - enable: own
  - spin: { loops: 2_000_000 }

expect:
  - { reads: beaten, is: { bytes: 0 } }
  - { counter: on_cpu, is: { value: "> 0" } }
  - { counter: own, is: { value: "> before.value" } }

snapshot: none
