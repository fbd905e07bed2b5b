about: An event without a period takes it from the bits of `config` that the control register has for it.
use: shared.yaml

matrix:
  period:
    ops: { unit: ibs_op, config: 0x4000, is: 0x4_0000 }
    ops_extended: { unit: ibs_op, config: 0x10_1000, is: 0x11_0000 }
    fetches: { unit: ibs_fetch, config: 0x4000, is: 0x4_0000 }

events:
  sampled: { event: "${period.unit}//", config: $period.config, sample: [period, raw], ring: 64 }

workload:
  - $work

expect:
  - samples: sampled
    count: ">= 3"
    all: { period: $period.is }
    any: { "${period.unit}.max_cnt": $period.is }
