about: An inherited breakpoint takes one of the child's slots, and gives it back when the parent's event is closed.
requires: [four_watchpoints]
keep_contexts: true

definitions: [&all { event: "mem:gamma:w:u", target: { task: child }, copies: { most: 8, until: ENOSPC } }]

events:
  handed_down: { event: "mem:alpha:w:u", inherit: true, copies: 3 }
  kept: "mem:beta:w:u"
  beside: *all
  after: *all

workload:
  - fork: { name: child, steps: [await: done] }
  - open: [beside]
  - close: handed_down
  - open: [after]
  - post: done

expect:
  - { counter: beside, is: { copies: 1 } }
  - { counter: after, is: { copies: 3 } }
