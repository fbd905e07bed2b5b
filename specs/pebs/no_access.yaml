about: A precise event that does not count memory accesses reports no load, store or transaction in its samples.
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, data_src, transaction] }

workload:
  - spin: { loops: 12_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { mem.op: absent, mem.level: absent, transaction: 0 }

snapshot: shape
