about: Counter snapshots leave the counts of other events alone, and go on when their group returns to other counters.
requires: [pebs, counter_snapshots]

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, read], read: [group] }
  member: { event: "branches:u", group: precise }
  outsider: { event: "branches:u", start: disabled }
  plain: { event: "instructions:upp", period: 1_000_003, sample: [ip], start: disabled }

workload:
  - spin: { loops: 8_000_000 }
  - disable: precise
  - enable: outsider # it takes the counter that the member had
  - enable: plain
  - spin: { loops: 8_000_000 }
  - read: { event: outsider, name: early }
  - enable: precise
  - zigzag: { loops: 4_000_000 }

expect:
  - samples: precise
    any: { ip: zigzag }
    increasing: [read.values.0.value, read.values.1.value]
    all: { read.values.1.value: "< read.values.0.value * 4" }
  - samples: { event: plain, ip: zigzag }
  - counter: outsider
    is: { value: early.value + 4_000_000..early.value * 1000 }

snapshot: none
