about: RESET also discards the time that a running clock has not yet added to its value.

events:
  task_clock: task-clock:u
  cpu_clock: cpu-clock:u

workload:
  - spin: { for: 2ms }
  - reset: task_clock
  - reset: cpu_clock

expect:
  - counter: { event: [task_clock, cpu_clock] }
    all: { value: "<= end.elapsed - 1500us" }
