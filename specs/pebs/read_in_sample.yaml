about: The count in a precise sample rises from one sample to the next.
requires: [pebs]

matrix:
  pebs: { single: 1, reloaded: 0 }

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, read], wakeup_events: $pebs }

workload:
  - spin: { loops: 12_000_000 }

expect:
  - samples: precise
    name: taken
    count: ">= 5"
    increasing: [read.value]
  - counter: precise
    is: { value: { all_of: [">= taken.last.read.value", ">= 495_000 * taken.count", "<= 600_000 * taken.count + 1_500_027"] } }

snapshot: shape
