about: A timer's sample holds the timer's count at the time of the sample.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: $clock, period: 1_000_000, ring: 4, sample: [read], signal: SIGRT }

workload:
  - repeat: { times: 500, until: { signals: 4 }, steps: [spin: { for: 500us }] }

expect:
  - samples: timer
    count: ">= 4"
    increasing: read.value
    all: { read.value: 1..timer.value }
