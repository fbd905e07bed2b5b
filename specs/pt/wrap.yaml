about: Precise samples come out whole from a trace that has wrapped round its area several times.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 64 }, ring: { drain: manual }, start: disabled }
  precise:
    { <<: $precise, period: 20_011, sample: [ip, regs_intr], sample_regs_intr: [bx] }

workload:
  - repeat:
      times: 200
      steps: [enable: trace, spin: { loops: 400_000, regs: { bx: 11 } }, disable: trace, drain: trace]

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 1000"
    all: { regs_intr.bx: 11 }
  - page: trace
    is: { aux_head: "> 256K" }

snapshot: shape
