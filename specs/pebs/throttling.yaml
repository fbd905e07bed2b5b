about: A precise event that interrupts too often is throttled, and samples again once it is unthrottled.
requires: [pebs]
sysctl: { perf_event_max_sample_rate: 1000 }

events:
  precise: { event: "cycles:upp", period: 50_021, sample: [ip, callchain] } # a callchain needs an interrupt per sample

workload:
  - spin: { loops: 5_000_000 }
  - repeat: { times: 50, steps: [spin: { for: 5ms }] }

expect:
  - records: THROTTLE
    count: ">= 2"
    all: { id: precise }
  - records: UNTHROTTLE
    all: { id: precise }
  - samples: precise
    count: ">= 2"

snapshot: none
