about: A period that is too long for the fetch unit takes several interrupts, and gives one sample.

events:
  sampled: { event: ibs_fetch//, period: 2_400_000, sample: [period, raw, read] }

workload:
  - zigzag: { loops: 20_000_000 }

expect:
  - samples: sampled
    count: ">= 2"
    all: { period: 2_400_000, ibs_fetch.max_cnt: "<= 0xffff0" }
    first: { read.value: ">= 2_399_984" }
    following: { read.value: ">= previous.read.value + 2_399_984" }
