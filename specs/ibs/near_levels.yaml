about: A data source names the first-level or second-level cache just when the raw data says that the access hit there.
use: shared.yaml

events:
  sampled: { <<: $frequent_ops, sample: [addr, data_src, raw] }

workload:
  - $scattered_loads
  - period: { event: sampled, value: 200_000 }
  - load: { region: heap, width: 8, times: 6_000_000, stride: 0 }
  - store: { region: heap, width: 8, times: 4_000_000, stride: 8 }

expect:
  - samples: { event: sampled, addr: heap, ibs_op.dc_miss: false }
    all: { mem: { level: l1, result: hit, snoop: absent, remote: absent } }
  - samples: { event: sampled, addr: heap, ibs_op.dc_miss: true }
    none: { ibs_op.l2_miss: false, mem.level: { any_of: [absent, not: l2] } }
  - samples: { event: sampled, addr: heap, ibs_op: { dc_miss: true, l2_miss: true } }
    none: { mem.level: [l1, l2] }
  # The hardware does not say where a store found its line.
  - samples: { event: sampled, addr: heap, mem.op: store }
    none: { mem.level: [l3, any_cache, ram] }
