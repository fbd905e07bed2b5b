about: A leader's samples carry the rising counts of its hardware siblings.

events:
  cycles: { event: "cycles:u", period: 400_009, sample: [ip, read], read: [group, id] }
  instructions: { event: "instructions:u", group: cycles }

workload:
  - spin: { loops: 12_000_000 }
  - spin: { for: 40ms }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 10"
    all: { read.values.id: [cycles, instructions] }
    increasing: [read.values.0.value, read.values.1.value]

snapshot: shape
