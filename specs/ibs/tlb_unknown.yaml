about: From Zen 5 on, a data source says nothing about the TLBs if the access has no physical address.
use: shared.yaml
requires: [hardware, ibs, ibs_latency_filter] # the filter limits this spec to Zen 5 and later, and to kernels that know of the rule

events:
  sampled: { <<: $frequent_ops, sample: [addr, data_src, raw] }

workload:
  - $scattered_loads

expect:
  - samples: { event: sampled, addr: heap }
    none: { ibs_op.dc_phy_addr_valid: false, mem.tlb: present }
  - samples: { event: sampled, addr: heap, ibs_op.dc_phy_addr_valid: true }
    all: { ibs_op.dc_page_size: 1 page, mem.tlb: present }
