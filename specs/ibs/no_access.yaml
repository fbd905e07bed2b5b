about: The sample of an op that accesses no memory has no address, source or weight, though an earlier sample had them.
use: shared.yaml

events:
  sampled: { <<: $frequent_ops, sample: [ip, addr, phys_addr, data_src, weight, data_page_size, raw] }

workload:
  - $scattered_loads

expect:
  - samples: { event: sampled, addr: heap }
  - samples: { event: sampled, ibs_op: { ld_op: false, st_op: false } }
    all: { addr: 0, phys_addr: 0, mem: absent, weight: 0, data_page_size: 0 }
