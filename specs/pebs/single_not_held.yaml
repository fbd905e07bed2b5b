about: A precise event that asks for each sample gets it at once, and so does a large one beside it.
requires: [pebs]

events:
  large: { event: "cycles:upp", period: 500_009, sample: [ip], track: [comm] }
  single: { event: "cycles:upp", period: 2_000_000_011, sample: [ip], wakeup_events: 1 }

workload:
  - spin: { loops: 12_000_000 }
  - rename: later

expect:
  - samples: { event: large, ip: spin }
    count: ">= 5"
    before: { records: COMM }

snapshot: none
