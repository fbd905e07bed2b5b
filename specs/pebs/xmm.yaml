about: A precise sample has each XMM register that it asks for, beside the general ones.
requires: [pebs, adaptive_pebs]

events:
  precise:
    event: cycles:upp
    period: 100_003
    sample: [ip, regs_intr]
    sample_regs_intr: [bx, xmm0_lo, xmm0_hi, xmm1_lo, xmm1_hi, xmm7_lo, xmm7_hi, xmm14_lo, xmm14_hi, xmm15_lo, xmm15_hi]
  vectors_alone: { event: "cycles:upp", period: 150_001, sample: [ip, regs_intr], sample_regs_intr: [xmm3_lo, xmm3_hi] }

workload:
  - spin:
      loops: 3_000_000
      regs: { bx: 11, cx: 22, r8: 33, r9: 44, r10: 55, r11: 66, r12: 77, r13: 88, r14: 99, r15: 111 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all:
      regs_intr:
        { bx: 11, xmm0_lo: 11, xmm0_hi: 22, xmm1_lo: 33, xmm1_hi: 44, xmm7_lo: 55, xmm7_hi: 66,
          xmm14_lo: 99, xmm14_hi: 111, xmm15_lo: 11, xmm15_hi: 22 }
  - samples: { event: vectors_alone, ip: spin }
    count: ">= 5"
    all: { regs_intr: { xmm3_lo: 77, xmm3_hi: 88 } }

snapshot: shape
