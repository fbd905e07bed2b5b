about: A period is rounded down to a multiple of 16, and the hardware is given just that.
use: shared.yaml

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 200_015, sample: [period, raw] }

workload:
  - $work

expect:
  - samples: sampled
    count: ">= 5"
    all: { period: 200_000, "${unit}.max_cnt": "<= 200_144" } # the driver adds a rest that is too short to count
    share: { of: { "${unit}.max_cnt": 200_000 }, is: ">= 50%" } # after a context switch it gets the rest of a period
