about: PERF_EVENT_IOC_PERIOD changes the period of a running unit.
use: shared.yaml

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 200_000, sample: [period, raw] }

workload:
  - $work
  - mark: old
  - period: { event: sampled, value: 304_000 }
  - mark: new
  - $work

expect:
  - samples: sampled
    between: [start, old]
    first: { period: 200_000 }
  - samples: sampled
    between: [new, end]
    last: { period: 304_000 }
    any: { "${unit}.max_cnt": 304_000 }
