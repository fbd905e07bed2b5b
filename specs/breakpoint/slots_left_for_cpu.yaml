about: CPU-wide breakpoints can use the slots left by the task that has the most breakpoints on that CPU, as task breakpoints open and close.
requires: [four_watchpoints]

definitions:
  - &any { event: "mem:alpha:w:u" }
  - &first { event: "mem:beta:w:u", target: { cpus: [0] }, copies: { most: 8, until: ENOSPC } }
  - &second { <<: *first, target: { cpus: [1] } }

setup:
  - thread: { name: other, steps: [await: done] }

events:
  others: { <<: *any, target: { task: other } }
  early: { <<: *any, copies: 2 }
  bound: { <<: *any, target: { task: main, cpus: [1] } }
  late: *any
  beside_two: *first
  beside_bound: *second
  away_from_bound: *first
  beside_late: *first
  without_early: *second
  without_bound: *second
  beside_other: *first
  beside_none: *second

workload:
  - open: [others, early, beside_two]
  - close: beside_two
  - open: [bound, beside_bound, away_from_bound]
  - [close: beside_bound, close: away_from_bound]
  - open: [late, beside_late]
  - [close: beside_late, close: early]
  - open: [without_early]
  - [close: without_early, close: bound]
  - open: [without_bound]
  - [close: without_bound, close: late]
  - open: [beside_other]
  - [close: beside_other, close: others]
  - open: [beside_none]
  - post: done

expect:
  - { counter: beside_two, is: { copies: 2 } }
  - { counter: beside_bound, is: { copies: 1 } }
  - { counter: away_from_bound, is: { copies: 2 } }
  - { counter: beside_late, is: { copies: 1 } }
  - { counter: without_early, is: { copies: 2 } }
  - { counter: without_bound, is: { copies: 3 } }
  - { counter: beside_other, is: { copies: 3 } }
  - { counter: beside_none, is: { copies: 4 } }
