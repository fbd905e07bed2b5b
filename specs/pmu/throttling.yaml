about: A hardware counter that interrupts too often is throttled, and is unthrottled at a later tick.
sysctl: { perf_event_max_sample_rate: 1000 }

events:
  cycles: { event: "cycles:u", period: 50_021, sample: [ip] }

workload:
  - spin: { loops: 5_000_000 }
  - spin: { for: 250ms }

expect:
  - records: THROTTLE
    count: ">= 2"
    all: { id: cycles, stream_id: cycles }
  - records: UNTHROTTLE
    all: { id: cycles, stream_id: cycles }
  - records: { type: [THROTTLE, UNTHROTTLE] }
    first: { type: THROTTLE }

snapshot: shape
