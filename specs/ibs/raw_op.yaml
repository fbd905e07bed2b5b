about: The raw data of an op holds the capabilities and eight registers, and its address and validity are those of the sample.
requires: [hardware, ibs, zen] # earlier CPUs have other registers

events:
  sampled: { event: ibs_op/cnt_ctl/, period: 100_000, sample: [ip, raw] }

workload:
  - spin: { loops: 15_000_000 }

expect:
  - samples: sampled
    count: ">= 20"
    all: { raw.length: 68, ibs_op: { en: true, val: true, cnt_ctl: true } }
    same: [ibs_op.caps]
    none: { exact_ip: true, ibs_op.rip_invalid: true }
  - samples: { event: sampled, ibs_op.rip_invalid: false }
    all: { exact_ip: true, ip: ibs_op.rip }
