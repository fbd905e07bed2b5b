about: On AMD, a CPU's groups take turns at the counters, as a task's do.
requires: [hardware, zen, free_cycle_counter]
alone: true

events:
  first: &leader { event: "branches:u", target: { cpus: [0] }, read: [time_enabled, time_running] }
  first_siblings: { event: "branches:u", group: first, copies: 3 }
  second: *leader
  second_siblings: { event: "branches:u", group: second, copies: 3 }

setup:
  - migrate: 0

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # events rotate each tick, which is at most 10 ms

expect:
  - counter: { event: [first, second] }
    all: { time_running: { all_of: ["> 0", "< time_enabled"] } }

snapshot: none
