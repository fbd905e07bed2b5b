about: On AMD, an event with large steps takes two of the six counters.
requires: [hardware, zen, free_cycle_counter]

# Event 3 counts floating-point operations, of which one cycle can have more than a single counter takes.
matrix:
  pairs:
    one: { copies: 1, singles: 3 }
    two: { copies: 2, singles: 1 }

events:
  leader: { event: "instructions:u", read: [time_enabled, time_running] }
  pairs: { event: "cpu/event=3,umask=0xf/u", group: leader, copies: $pairs.copies }
  singles: { event: "branches:u", group: leader, copies: { most: 8, until: EINVAL } }

workload:
  - spin: { loops: 2_000_000 }

expect:
  - { counter: leader, is: { value: ">= 99% * 4_000_000", time_running: time_enabled } }
  - { counter: singles, is: { copies: $pairs.singles, value: ">= 99% * 2_000_000 * ${pairs.singles}" } }

snapshot: none
