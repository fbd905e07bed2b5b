about: A task's breakpoints take slots on a CPU that is offline too, so it is not overbooked when it comes back.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoint%3A+Use+cpu_possible_mask+in+%7Breserve%2Crelease%7D_bp_slot%28%29"
requires: [four_watchpoints]
hazardous_before: ["3.11"]

definitions: [&all { event: "mem:gamma:w:u", target: { cpus: [1] }, copies: { most: 8, until: ENOSPC } }]

setup: [migrate: 0]

events:
  bound: { event: "mem:alpha:w:u", target: { task: main, cpus: [0] } }
  anywhere: { event: "mem:beta:w:u", copies: 3 }
  beside: *all
  after: *all

workload:
  - hotplug: { offline: 1 }
  - open: [anywhere]
  - hotplug: { online: 1 }
  - open: [beside]
  - [close: beside, close: anywhere]
  - open: [after]

expect:
  - { counter: beside, is: { copies: 1 } }
  - { counter: after, is: { copies: 4 } }
