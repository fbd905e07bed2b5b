about: Registers come out of the trace under their own names, though it holds them in another order.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: $leader
  precise:
    <<: $precise
    period: 200_003
    sample: [ip, regs_intr]
    sample_regs_intr: [bx, cx, r8, r12, r15]

workload:
  - spin: { loops: 10_000_000, regs: { bx: 11, cx: 22, r8: 33, r12: 44, r15: 55 } }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    all: { regs_intr: { bx: 11, cx: 22, r8: 33, r12: 44, r15: 55 } }

snapshot: shape
