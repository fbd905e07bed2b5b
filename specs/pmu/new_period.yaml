about: PERF_EVENT_IOC_PERIOD changes a running hardware counter's period.

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [period] }

workload:
  - spin: { loops: 5_000_000 }
  - mark: old
  - period: { event: cycles, value: 300_007 }
  - spin: { loops: 2_000_000 } # a sample of the old period may be on its way
  - mark: new
  - spin: { loops: 5_000_000 }
  - spin: { for: 20ms }

expect:
  - samples: cycles
    between: [start, old]
    all: { period: 200_003 }
  - samples: cycles
    between: [new, end]
    last: { period: 300_007 }

snapshot: shape
