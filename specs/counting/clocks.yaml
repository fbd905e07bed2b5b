about: cpu-clock and task-clock count the nanoseconds that a task runs, and stand still while it sleeps or they are disabled.

matrix:
  clock: [cpu-clock, task-clock]
  cpu: [0, 1]

setup:
  - migrate: $cpu

events:
  clock: { event: "${clock}:u", read: [time_enabled, time_running] }

workload:
  - spin: { for: 2ms }
  - read: { event: clock, name: running }
  - disable: clock
  - read: { event: clock, name: stopped }
  - spin: { for: 2ms }
  - read: { event: clock, name: later }
  - enable: clock
  - spin: { for: 2ms }

expect:
  - reads: running
    is: { value: ">= 1500us" }
  - reads: later
    is: { value: stopped.value }
  - counter: clock
    is:
      # Another event's time cannot be the upper bound, because a virtual CPU can stall after a context switch has
      # stopped only one of the two events.
      value: { all_of: [">= stopped.value + 1500us", "<= end.elapsed - 1500us"] }
      time_running: time_enabled
