about: A timer whose period is shortened samples without waiting out the old one.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", period: 10_000_000_000, sample: [ip] }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - period: { event: timer, value: 250_000 }
  - repeat: { times: 20, steps: [spin: { for: 1ms }] }

expect:
  - samples: timer
    count: ">= 1"
