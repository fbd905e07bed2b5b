about: The latency filter also works for an event that samples no memory field.
use: shared.yaml
requires: [hardware, ibs, ibs_latency_filter]

events:
  sampled: { <<: $frequent_ops, event: "ibs_op/cnt_ctl,ldlat=130/", sample: [ip] }

workload:
  - $loads_from_memory
  - spin: { loops: 2_000_000 }

expect:
  - samples: { event: sampled, ip: chase.access }
    count: ">= 3"
  - samples: { event: sampled, ip: spin }
    count: "<= 3" # the microcode for an interrupt may miss the caches
