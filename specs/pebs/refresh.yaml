about: REFRESH stops a precise event after exactly that many samples.
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip], wakeup_events: 1, start: disabled }

workload:
  - refresh: { event: precise, count: 3 }
  - spin: { loops: 12_000_000 }

expect:
  - samples: precise
    count: 3

snapshot: none
