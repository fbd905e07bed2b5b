about: A timer turns a frequency into a fixed period, and never samples more often than that.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", freq: 800, sample: [period], read: [time_running] }

# Many short spins, since one stall of a virtual CPU can use up a long one.
workload:
  - repeat: { times: 20, steps: [spin: { for: 1ms }] }

expect:
  - samples: timer
    all: { period: 1250us }
    sum: { period: "<= 110% * timer.time_running" }
