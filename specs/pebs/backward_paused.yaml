about: A batch that is drained into a paused ring is counted as lost, and later ones are written again.
since: "6.0"
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 100_003, sample: [ip], read: [lost], ring: { pages: 16, overwrite: true } }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - pause: precise
  - spin: { loops: 2_000_000 }
  - read: precise # this drains the batch
  - resume: precise
  - chase: { region: heap, loops: 2_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: 0
  - samples: { event: precise, ip: chase }
  - samples: precise
    name: kept
  - counter: precise
    is:
      lost: ">= 5"
      value:
        all_of: [">= 100_000 * kept.count + 100_000 * lost", "<= 101_000 * kept.count + 101_000 * lost + 300_009"]

snapshot: none
