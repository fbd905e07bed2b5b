about: For a load that misses the second-level cache, the data source names the place that the raw data names.
use: shared.yaml

events:
  sampled: { <<: $frequent_ops, sample: [addr, data_src, raw] }

workload:
  - $scattered_loads

definitions:
  - &far { event: sampled, addr: heap, ibs_op: { ld_op: true, dc_miss: true, l2_miss: true } }

# Which places serve a load is up to the machine. So each expectation says what is never seen together with one place.
expect:
  - samples: *far
    none: { ibs_op.data_src: [ccx_cache, node_cache, near_cache, far_cache, dram], mem.result: absent }
  - samples: *far
    none: { ibs_op.data_src: ccx_cache, mem.level: { any_of: [absent, not: l3] } }
  - samples: *far
    none: { ibs_op.data_src: [node_cache, near_cache, far_cache], mem.level: { any_of: [absent, not: any_cache] } }
  - samples: *far
    none: { ibs_op.data_src: dram, mem.level: { any_of: [absent, not: ram] } }
  - samples: *far
    none: { ibs_op.data_src: extension, mem.level: { any_of: [absent, not: cxl] } }
  - samples: *far
    none: { ibs_op: { data_src: absent, dc_miss_no_mab_alloc: true }, mem.level: { any_of: [absent, not: lfb] } }
  - samples: *far
    none: { ibs_op.data_src: [node_cache, near_cache], mem.hops: { any_of: [absent, not: core] } }
  - samples: *far
    none: { ibs_op.data_src: [near_cache, far_cache], mem.remote: { any_of: [absent, not: remote] } }
  - samples: *far
    none: { ibs_op: { data_src: [dram, far_cache], rmt_node: true }, mem.hops: { any_of: [absent, not: node] } }
  - samples: *far
    none: { ibs_op: { data_src: [dram, far_cache], rmt_node: true }, mem.remote: { any_of: [absent, not: remote] } }
  - samples: *far
    none: { ibs_op: { data_src: [dram, ccx_cache, node_cache, extension], rmt_node: false }, mem.remote: present }
  - samples: *far
    none: { ibs_op.cache_hit_st: true, mem.snoop: present }
  - samples: *far
    none: { ibs_op.data_src: [dram, extension], mem.snoop: present }
  # Zen 3 does not report a line's state reliably, so this leaves out the one source that it has.
  - samples: *far
    none: { ibs_op: { data_src: [ccx_cache, near_cache, far_cache], cache_hit_st: false }, mem.snoop: { any_of: [absent, not: hitm] } }
