about: After PERF_EVENT_IOC_PERIOD, the hardware reloads a precise counter with the new period.
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 2_000_000_011, sample: [ip, period] }

workload:
  - spin: { loops: 100_000 }
  - period: { event: precise, value: 500_009 }
  - spin: { loops: 12_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { period: 500_009 }

snapshot: shape
