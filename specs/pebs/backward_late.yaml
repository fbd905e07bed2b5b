about: In a backward ring too, a batch that arrives after a later record is ordered before it, and none of it is missing.
requires: [pebs, pebs_time, tsc_clock]

events:
  precise:
    event: cycles:upp
    period: 500_009
    sample: [ip, tid, time]
    track: [comm]
    sample_id_all: true
    ring: { pages: 64, overwrite: true }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 12_000_000 }
  - rename: later
  - chase: { region: heap, loops: 6_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { comm: main }
    before: { records: COMM }
  - samples: { event: precise, ip: chase }
    all: { comm: later }
  - samples: precise
    name: taken
  - counter: precise
    is: { value: { all_of: [">= 500_000 * taken.count", "<= 505_000 * taken.count + 1_500_027"] } }

snapshot: shape
