about: IBS counts no more cycles than pass, and no more ops or fetches than a CPU can make in them.

matrix:
  counted:
    cycles: { event: ibs_op//, most: 110% }
    ops: { event: ibs_op/cnt_ctl/, most: 800% }
    fetches: { event: ibs_fetch//, most: 100% }

events:
  cycles: cycles:D
  sampled: { event: $counted.event, period: 1_000_000, sample: [ip] }

workload:
  - zigzag: { loops: 10_000_000 }

expect:
  - counter: sampled
    is: { value: { all_of: [">= 2_000_000", "<= ${counted.most} * cycles.value + 1_000_000"] } }
