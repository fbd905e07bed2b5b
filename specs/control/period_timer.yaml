about: A timer whose period is shortened samples without waiting out the old one.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", period: 10_000_000_000, sample: [ip] }

# Many short spins, since one stall of a virtual CPU can use up a long one.
workload:
  - period: { event: timer, value: 250_000 }
  - repeat: { times: 20, steps: [spin: { for: 1ms }] }

expect:
  - samples: timer
    count: ">= 1"
