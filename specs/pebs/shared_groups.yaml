about: Events that need different groups of an adaptive PEBS record share one record format, and each still gets its own values.
requires: [pebs, adaptive_pebs]

matrix:
  registers:
    general: { names: [bx, r15], are: { bx: 11, r15: 22 } }
    vector: { names: [xmm0_lo, xmm0_hi], are: { xmm0_lo: 11, xmm0_hi: 0 } } # these rule out large PEBS

events:
  bare: { event: "cycles:upp", period: 200_003, sample: [ip] }
  stores: { event: "cpu/event=0xd0,umask=0x82/upp", period: 50_021, sample: [ip, addr] }
  registers:
    { event: "instructions:upp", period: 400_009, sample: [ip, regs_intr], sample_regs_intr: $registers.names }

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap+8, width: 8, times: 4_000_000, stride: 0, regs: { bx: 11, r15: 22 } }
  - disable: registers # the others go on with a format that may shrink
  - store: { region: heap+16, width: 4, times: 2_000_000, stride: 0 }

expect:
  - samples: bare
    count: ">= 3"
    share: { of: { ip: store }, is: ">= 60%" }
  - samples: { event: stores, ip: store+0x39 } # the 8-byte store
    count: ">= 3"
    all: { addr: heap+8 }
  - samples: { event: stores, ip: store+0x35 } # the 4-byte store
    count: ">= 3"
    all: { addr: heap+16 }
  - samples: { event: registers, ip: store }
    count: ">= 3"
    all: { regs_intr: $registers.are }

snapshot: shape
