about: A batch that is drained into a paused ring is counted as lost, and later ones are written again.
since: "6.0"
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip], read: [lost], ring: { pages: 16, overwrite: true } }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - pause: precise
  - spin: { loops: 12_000_000 }
  - read: precise # this drains the batch
  - resume: precise
  - chase: { region: heap, loops: 6_000_000 }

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
        all_of: [">= 500_000 * kept.count + 500_000 * lost", "<= 505_000 * kept.count + 505_000 * lost + 1_500_027"]

snapshot: none
