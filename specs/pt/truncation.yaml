about: A trace that fills its area stays off until it is enabled again, and decoding then goes on.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { event: "intel_pt/branch=0,mtc=0,psb_period=0/u", aux: { pages: 2 }, ring: { drain: manual } }
  precise: { <<: $precise, period: 20_011, sample: [ip] }

setup:
  - migrate: 1 # some kernels leave the event on if it is truncated on CPU 0
  - map: { name: heap, size: 4K, populate: true }

workload:
  - spin: { loops: 30_000_000 }
  - sleep: 1ms # some kernels turn the event off only at the next context switch, and till then ignore an enable
  - drain: trace
  - load: { region: heap, times: 1_000_000, stride: 0 }
  - enable: trace
  - chase: { region: heap, loops: 2_000_000 }

expect:
  - records: { type: AUX, truncated: true }
  - samples: { event: precise, ip: spin }
  - samples: { event: precise, ip: load }
    count: 0
  - samples: { event: precise, ip: chase }

snapshot: shape
