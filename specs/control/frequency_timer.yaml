about: A timer turns a frequency into a fixed period, and never samples more often than that.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", freq: 800, sample: [period], read: [time_running] }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - repeat: { times: 20, steps: [spin: { for: 1ms }] }

expect:
  - samples: timer
    all: { period: 1250us }
    sum: { period: "<= 110% * timer.time_running" }
