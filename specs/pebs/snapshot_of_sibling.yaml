about: A precise sibling's samples have snapshots of a leader that only counts.
requires: [pebs, counter_snapshots]

matrix:
  pebs: { single: 1, large: 0 }

events:
  leader: { event: "branches:u", read: [group, id] }
  precise:
    { event: "instructions:upp", period: 1_000_003, sample: [ip, read], read: [group, id], group: leader, wakeup_events: $pebs }

workload:
  - spin: { loops: 20_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    all: { read.values.id: [leader, precise] }
    increasing: [read.values.1.value]
  - samples: { event: precise, ip: spin }
    name: leaders_counts
    increasing: [read.values.0.value]

snapshot: none

known_bug:
  bug: snapshot-of-stopped-leader
  cases: { pebs: [large] }
  expect:
    - samples: { event: precise, ip: spin }
      last: { read.values.0.value: leader.values.0.value }
  replaces: leaders_counts
