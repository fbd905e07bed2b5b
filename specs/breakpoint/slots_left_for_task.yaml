about: A task's breakpoints can use the slots left by the CPU that has the most CPU-wide breakpoints, as those open and close.
requires: [four_watchpoints]

definitions: [&all { event: "mem:beta:w:u", copies: { most: 8, until: ENOSPC } }]

events:
  one: { event: "mem:alpha:w:u", target: { cpus: [0] } }
  three: { event: "mem:alpha:w:u", target: { cpus: [1] }, copies: 3 }
  beside_three: *all
  on_first: { <<: *all, target: { task: main, cpus: [0] } }
  beside_one: *all
  beside_none: *all

workload:
  - open: [one, three, beside_three, on_first]
  - [close: beside_three, close: on_first, close: three]
  - open: [beside_one]
  - [close: beside_one, close: one]
  - open: [beside_none]

expect:
  - { counter: beside_three, is: { copies: 1 } }
  - { counter: on_first, is: { copies: 2 } }
  - { counter: beside_one, is: { copies: 3 } }
  - { counter: beside_none, is: { copies: 4 } }
