about: A reset clears a multiplexed event's count, and neither of its times.
requires: [x86_64] # x86-64 CPUs have at most ten general-purpose counters

events:
  shared: { event: branches:u, copies: 24, read: [time_enabled, time_running] }

workload:
  - spin: { for: 10ms }
  - disable: shared
  - read: { event: shared, name: before }
  - reset: shared

expect:
  - { reads: before, is: { value: "> 0", time_running: "< time_enabled" } }
  - { counter: shared, is: { value: 0, time_enabled: before.time_enabled, time_running: before.time_running } }

snapshot: none
