about: A unit that interrupts too often is throttled, and samples again once it is unthrottled.
sysctl: { perf_event_max_sample_rate: 1000 }

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 10_000, sample: [ip] }

workload:
  - zigzag: { loops: 2_000_000 }
  - zigzag: { for: 150ms }

expect:
  - records: THROTTLE
    count: ">= 2"
    all: { id: sampled }
  - records: UNTHROTTLE
    all: { id: sampled }
  - records: { type: [THROTTLE, UNTHROTTLE] }
    first: { type: THROTTLE }
  - samples: sampled
    count: 2..end.elapsed / 250_000 + 100 # four times the permitted rate
