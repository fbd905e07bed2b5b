about: With l3missonly, the op unit samples only accesses that miss the L3 cache.
use: shared.yaml
requires: [hardware, ibs, ibs_l3_filter]

events:
  sampled: { <<: $frequent_ops, event: "ibs_op/cnt_ctl,l3missonly/", sample: [addr, data_src, raw] }

workload:
  - $loads_from_memory

expect:
  - samples: sampled
    all: { ibs_op: { l3_miss_only: true, dc_miss: true } }
    any: { addr: heap }
    none: { mem.level: [l1, l2, l3] }
