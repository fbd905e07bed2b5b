about: In frequency mode the period never falls below the least that the op unit takes.
requires: [hardware, ibs, "linux:6.15"]

events:
  sampled: { event: ibs_op//, freq: sysctl.perf_event_max_sample_rate, sample: [period, raw], ring: 1024, may_lose: true }

workload:
  - spin: { loops: 5_000_000 }

expect:
  - samples: sampled
    count: ">= 5"
    all: { period: ">= 144", ibs_op.max_cnt: ">= 144" }
