about: On AMD, a group with pairs takes turns with one that it does not fit beside, and leaves all six counters free afterwards.
requires: [hardware, zen, free_cycle_counter]

# Event 3 counts floating-point operations, of which one cycle can have more than a single counter takes.
events:
  first: &leader { event: "instructions:u", read: [time_enabled, time_running] }
  first_singles: { event: "branches:u", group: first, copies: 3 }
  second: *leader
  second_pairs: { event: "cpu/event=3,umask=0xf/u", group: second, copies: 2 }
  last: { <<: *leader, start: disabled }
  last_singles: { event: "branches:u", group: last, copies: 5 }

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # events rotate each tick, which is at most 10 ms
  - disable: first
  - disable: second
  - enable: last
  - spin: { loops: 2_000_000 }

expect:
  - counter: { event: [first, second] }
    all: { value: "> 0", time_running: "< time_enabled" }
    sum: { time_running: ">= 80% * second.time_enabled" }
  - counter: last
    is: { value: ">= 99% * 4_000_000", time_running: time_enabled }

snapshot: none
