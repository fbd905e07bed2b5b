about: A data source names the TLB in which the raw data says that the access hit or missed.
use: shared.yaml

events:
  sampled: { <<: $frequent_ops, sample: [addr, data_src, raw] }

workload:
  - $scattered_loads
  - period: { event: sampled, value: 200_000 }
  - load: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, addr: heap, ibs_op.dc_l1tlb_miss: false }
    all: { mem.tlb: l1|hit }
  - samples: { event: sampled, addr: heap, ibs_op: { dc_l1tlb_miss: true, dc_l2tlb_miss: true } }
    all: { mem.tlb: l2|miss }
  - samples: { event: sampled, addr: heap, ibs_op.dc_l1tlb_miss: true }
    none: { ibs_op.dc_l2tlb_miss: false, mem.tlb: { any_of: [absent, not: l2|hit] } }
