about: In frequency mode the kernel raises a unit's period from its small start.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", freq: 100, sample: [period] }

workload:
  - zigzag: { loops: 12_000_000 }
  - zigzag: { for: 40ms }

expect:
  - samples: sampled
    count: ">= 3"
    any: { period: "> 500" }
