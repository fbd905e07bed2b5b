about: An overwritten AUX area yields the newest samples, from its first PSB on.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { event: "intel_pt/branch=0,mtc=0,psb_period=0/u", aux: { pages: 2, snapshot: true } }
  precise: { <<: $precise, period: 20_011, sample: [ip] }

setup:
  - map: { name: heap, size: 4K, populate: true }

workload:
  - chase: { region: heap, loops: 1_000_000 }
  - spin: { loops: 30_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
  - samples: { event: precise, ip: chase }
    count: 0

snapshot: shape
