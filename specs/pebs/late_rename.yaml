about: Large PEBS delivers its samples after a later COMM, each with its own time, which puts them back in order.
requires: [pebs, pebs_time, tsc_clock]
unpreempted: true

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, tid, time], track: [comm], sample_id_all: true }

workload:
  - rename: early
  - spin: { loops: 12_000_000 }
  - rename: later

expect:
  - records: { type: [SAMPLE, COMM] }
    order: arrival
    last: { type: SAMPLE }
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { comm: early }
    distinct: [time]
    after: { records: { type: COMM, comm: early } }
    before: { records: { type: COMM, comm: later } }

snapshot: shape
