about: A precise event that wants a wakeup for each sample turns batching off, also for another precise event that could use large PEBS.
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
