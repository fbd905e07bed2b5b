about: A paused backward ring keeps what it has while IBS goes on, and reports the loss once it is resumed.

events:
  sampled: { event: ibs_op//, period: 200_000, sample: [ip], ring: { pages: 64, overwrite: true } }

workload:
  - zigzag: { loops: 5_000_000 }
  - pause: sampled
  - spin: { loops: 10_000_000 }
  - resume: sampled
  - zigzag: { loops: 5_000_000 }

expect:
  - samples: sampled
    any: { ip: zigzag }
    none: { ip: spin }
  - records: LOST
    is: { id: sampled, lost: ">= 5" }
