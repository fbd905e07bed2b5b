about: Times from the trace are on perf's clock, so that samples fall in order among the other records.
requires: [pebs_via_pt, tsc_clock]
use: shared.yaml

events:
  trace: { <<: $leader, track: [comm], sample: [tid, time], sample_id_all: true }
  precise:
    { <<: $precise, period: 200_003, sample: [ip, tid, time], sample_id_all: true }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 10_000_000 }
  - rename: later
  - chase: { region: heap, loops: 1_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    all: { comm: main }
    before: { records: COMM }
  - samples: { event: precise, ip: chase }
    all: { comm: later }
    after: { records: COMM }

snapshot: shape
