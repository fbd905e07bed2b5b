about: A backward ring keeps the newest precise samples whole and in order, though one batch is larger than the ring.
requires: [pebs]

matrix:
  pebs: { single: 1, large: 0 }

events:
  precise:
    event: cycles:upp
    period: 2_000_003 # the second loop fills the ring even at 3 iterations per cycle
    sample: [ip, tid, regs_intr] # 128 bytes, so that the ring holds 32
    sample_regs_intr: [ax, bx, cx, dx, si, di, r8, r9, r10, r11, r12, r13]
    ring: { pages: 1, overwrite: true }
    wakeup_events: $pebs

workload:
  - spin: { loops: 20_000_000, regs: { bx: 11 } }
  - spin: { loops: 200_000_000, regs: { bx: 22 } }

expect:
  - samples: precise
    count: 31..32
    all: { task: main }
  - samples: { event: precise, ip: spin }
    count: ">= 20"
    all: { regs_intr.bx: 22 }
    stride: { regs_intr.si: "<= 0" } # si counts the loop down

snapshot: shape
