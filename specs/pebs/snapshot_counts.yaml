about: With counter snapshots, each sample of a batch has the counts of its group at its own moment.
requires: [pebs, counter_snapshots]

matrix:
  pebs: { single: 1, large: 0 }

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, read], read: [group, id], wakeup_events: $pebs }
  fixed: { event: "instructions:u", group: precise }
  general: { event: "branches:u", group: precise }

workload:
  - spin: { loops: 20_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    name: taken
    count: ">= 10"
    all: { read.values.id: [precise, fixed, general], read.values.1.value: "> read.values.2.value" }
    increasing: [read.values.1.value, read.values.2.value]
    following: { read.values.0.value: previous.read.values.0.value + 495_000..previous.read.values.0.value + 1_100_000 }
  - counter: precise
    is: { values.0.value: ">= taken.last.read.values.0.value", values.2.value: ">= taken.last.read.values.2.value" }

snapshot: none
