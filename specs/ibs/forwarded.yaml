about: Precise cycles and precise micro-ops go to the op unit, which then counts cycles or ops.

matrix:
  event:
    cycles: { name: cycles, counts_ops: false }
    r76: { name: r76, counts_ops: false }
    rc1: { name: rc1, counts_ops: true }
  level: [p, pp]

events:
  precise: { event: "${event.name}:${level}", period: 200_000, sample: [ip, raw] }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { ibs_op.cnt_ctl: $event.counts_ops }
    share: { of: { exact_ip: true, ibs_op.rip: ip }, is: ">= 70%" }
