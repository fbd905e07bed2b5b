about: A batch that a context switch drains arrives after the SWITCH record, and is ordered before it.
requires: [pebs, pebs_time, tsc_clock]
unpreempted: true

events:
  precise:
    { event: "cycles:upp", period: 500_009, sample: [ip, tid, time], track: [context_switch], sample_id_all: true }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 12_000_000 }
  - sleep: 1ms
  - chase: { region: heap, loops: 6_000_000 }

expect:
  - records: { type: [SAMPLE, SWITCH] }
    order: arrival
    first: { type: SWITCH }
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    before: { records: SWITCH }
  - samples: { event: precise, ip: chase }
    after: { records: SWITCH }

snapshot: shape
