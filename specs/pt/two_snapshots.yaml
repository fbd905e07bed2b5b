about: Two snapshots of an overwritten trace give each sample once, though they overlap.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { event: "intel_pt/branch=0,mtc=0,psb_period=0/u", aux: { pages: 64, snapshot: true } }
  precise:
    <<: $precise
    period: 500_009
    sample: [ip, time, regs_intr]
    sample_regs_intr: [bx]

workload:
  - spin: { loops: 12_000_000, regs: { bx: 11 } }
  - disable: trace
  - drain: trace
  - enable: trace
  - spin: { loops: 12_000_000, regs: { bx: 22 } }

expect:
  - samples: { event: precise, ip: spin+4..7 }
    each: regs_intr.bx
    groups: 2
    count: ">= 5"
    distinct: [time]

snapshot: shape
