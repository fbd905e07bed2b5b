about: A tracepoint that supplies its own increment adds that to the count, and reports it as the sample's period.

events:
  runtime: { event: sched:sched_stat_runtime, period: 1, sample: [period, raw] }

workload:
  - spin: { for: 1ms }
  - sleep: 1ms

expect:
  - samples: runtime
    all: { period: trace.runtime }
    sum: { period: runtime.value }
