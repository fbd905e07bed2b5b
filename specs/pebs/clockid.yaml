about: With a clockid, precise samples have timestamps from that clock.
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 200_003, sample: [ip, time], clockid: monotonic_raw }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    all: { time: start..end }

snapshot: shape
