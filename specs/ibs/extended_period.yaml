about: The op unit counts a period of more than 20 bits in one go.

events:
  sampled: { event: ibs_op//, period: 0x21_0000, sample: [period, raw] }

workload:
  - spin: { loops: 40_000_000 }

expect:
  - samples: sampled
    name: taken
    count: ">= 5"
    all: { period: 0x21_0000 }
    any: { ibs_op.max_cnt: 0x21_0000 }
  - counter: sampled
    is: { value: { all_of: [">= 0x20_f000 * taken.count", "<= 125% * 0x21_0000 * taken.count + 0x63_0000"] } }
