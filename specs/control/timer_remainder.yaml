about: A timer keeps its progress while its task sleeps, so that runs shorter than the period add up to a sample.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: $clock, period: 25_000_000, sample: [tid] }

workload:
  - repeat: { times: 40, steps: [spin: { for: 1ms }, sleep: 100us] }

expect:
  - { samples: timer, count: ">= 1" }
