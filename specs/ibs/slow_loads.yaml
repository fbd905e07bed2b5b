about: With ldlat, every sample is of a load that took longer than that, whether or not the hardware has a step for it.
use: shared.yaml
requires: [hardware, ibs, ibs_latency_filter]

matrix:
  threshold:
    128: { cycles: 128, step: 0 }
    200: { cycles: 200, step: 0 }
    256: { cycles: 256, step: 1 }

events:
  sampled: { <<: $frequent_ops, event: "ibs_op/cnt_ctl,ldlat=${threshold.cycles}/", sample: [addr, weight, data_src, raw] }

workload:
  - $loads_from_memory

expect:
  - samples: sampled
    all: { mem.op: load, weight: "> ${threshold.cycles}", ibs_op: { ldlat_en: true, ldlat_thrsh: $threshold.step } }
    any: { addr: heap }
