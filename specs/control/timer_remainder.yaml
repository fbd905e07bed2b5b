about: A timer keeps its progress while its task sleeps, so that runs shorter than the period add up to a sample.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: $clock, period: 60_000_000, sample: [tid] }

workload:
  # Two runs make a period. The third leaves time for the interrupt, which can reach a virtual CPU milliseconds late.
  - repeat: { times: 3, steps: [spin: { for: 30ms }, sleep: 100us] }

expect:
  - { samples: timer, count: ">= 1" }
