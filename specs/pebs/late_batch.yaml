about: Precise samples that large PEBS delivers late are ordered by when they were taken.
requires: [pebs, tsc_clock]

events:
  precise: { event: "cycles:upp", period: 200_003, sample: [ip, tid, time], track: [comm], sample_id_all: true }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 10_000_000 }
  - rename: later # written at once, ahead of the samples that the CPU still holds
  - chase: { region: heap, loops: 1_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    all: { comm: main }
    before: { records: COMM }
  - samples: { event: precise, ip: chase }
    all: { comm: later }
    after: { records: COMM }

snapshot: shape
