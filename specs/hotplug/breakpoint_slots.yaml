about: Breakpoints that a task takes or gives up while a CPU is offline are accounted for on that CPU too.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoint%3A+Use+cpu_possible_mask+in+%7Breserve%2Crelease%7D_bp_slot%28%29"
requires: [four_watchpoints]
use: ../breakpoint/shared.yaml
per_arch: $rivals
hazardous_before: ["3.11"]

setup: [migrate: 0, map: { name: cell, size: 1 page }]

events:
  given_up: { event: $arch.first, copies: 4 }
  taken: { event: $arch.second, copies: 3 }
  fourth: { event: $arch.third, target: { cpus: [1] } }
  fifth: { event: $arch.fourth, target: { cpus: [1] }, fails: ENOSPC }

workload:
  - [hotplug: { offline: 1 }, close: given_up, open: taken, hotplug: { online: 1 }]
  - [open: fourth, open: fifth, migrate: 1, $arch.hit_second, $arch.hit_third]

expect:
  - { counter: taken, is: { value: 3 } }
  - { counter: fourth, is: { value: 1 } }
