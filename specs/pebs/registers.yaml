about: Every general register of a precise sample comes from its record, under its own name.
requires: [pebs, mem_stores]

matrix:
  pebs: { single: 1, large: 0 }

events:
  stores:
    event: cpu/mem-stores/upp
    period: 50_021
    sample: [ip, regs_intr]
    sample_regs_intr: [ax, bx, cx, dx, si, di, bp, sp, ip, r8, r9, r10, r11, r12, r13, r14, r15]
    wakeup_events: $pebs

definitions:
  - &regs { bx: 11, cx: 22, r8: 33, r9: 44, r10: 55, r11: 66, r12: 77, r13: 88, r14: 99, r15: 111 }

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap+8, width: 8, times: 6_000_000, stride: 0, regs: *regs }

expect:
  - samples: { event: stores, ip: store+0x39 } # the 8-byte store
    name: taken
    count: ">= 5"
    all:
      regs_intr: { <<: *regs, ax: "> 1M", dx: 8, si: 1..6_000_000, di: heap+8, sp: stack, ip: store+0x39 }
      regs_intr.bp: regs_intr.sp + 32
    stride: { regs_intr.si: "<= 0" } # si counts the loop down
    same: [regs_intr.ax]
  - samples: { event: stores, ip: store+0x39 }
    last: { regs_intr.si: "< taken.first.regs_intr.si" }

snapshot: shape
