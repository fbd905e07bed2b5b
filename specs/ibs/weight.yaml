about: A load that misses the first-level cache weighs its latency, and every other access weighs nothing.
use: shared.yaml

matrix:
  form:
    weight: { name: weight, more: {} }
    weight_struct: { name: weight_struct, more: { var2_w: ibs_op.tag_to_ret_ctr, var3_w: 0 } }

events:
  sampled: { <<: $frequent_ops, sample: [addr, $form.name, raw] }

workload:
  - $scattered_loads
  - period: { event: sampled, value: 200_000 }
  - store: { region: heap, width: 8, times: 4_000_000, stride: 8 }
  - load: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, addr: heap, ibs_op: { ld_op: true, dc_miss: true } }
    all: { weight: ibs_op.dc_miss_lat, <<: $form.more }
  - samples: { event: sampled, addr: heap, ibs_op: { ld_op: true, dc_miss: false } }
    all: { weight: 0 }
  - samples: { event: sampled, addr: heap, ibs_op: { ld_op: false, st_op: true } }
    all: { weight: 0 }
