about: A CPU writes PEBS records to one destination at a time, so a pinned event that writes to memory blocks one that writes to the trace.
requires: [pebs_via_pt]
use: shared.yaml

events:
  in_memory: { event: "instructions:uppD", period: 200_003, sample: [ip] }
  trace: { event: intel_pt/branch=0/u, aux: { pages: 64 }, start: disabled }
  traced: { <<: $precise, period: 200_003, sample: [ip], read: [time_running] }

workload:
  - enable: trace
  - spin: { loops: 12_000_000 }
  - disable: trace

expect:
  - samples: in_memory
    count: ">= 5"
  - samples: traced
    count: 0
  - counter: traced
    is: { time_running: 0 }

snapshot: none
