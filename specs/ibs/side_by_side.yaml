about: The two units and a counter all sample at once, though they share one interrupt.
use: shared.yaml

events:
  ops: &sampled { event: ibs_op//, period: 400_000, sample: [ip], read: [time_enabled, time_running] }
  fetches: { <<: *sampled, event: ibs_fetch//, period: 100_000 }
  cycles: { <<: *sampled, event: "cycles:D" }

workload:
  - $work

expect:
  - counter: { event: [ops, fetches, cycles] }
    all: { time_running: time_enabled }
  - samples: { ip: zigzag }
    each: event
    groups: 3
    count: ">= 5"
