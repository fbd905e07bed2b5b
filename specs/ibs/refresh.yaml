about: After PERF_EVENT_IOC_REFRESH, IBS disables itself once it has taken that many samples.

events:
  sampled: { event: ibs_op//, period: 2_000_000, sample: [ip], start: disabled }

workload:
  - refresh: { event: sampled, count: 3 }
  - spin: { loops: 40_000_000 }

expect:
  - { samples: sampled, count: 3 }
