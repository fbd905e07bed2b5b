about: A precise store reports its exact address, and the registers that the task had then.
requires: [mem_stores]

events:
  stores:
    event: cpu/mem-stores/upp
    period: 10_007
    sample: [ip, tid, addr, regs_intr]
    sample_regs_intr: [bx, cx, di, r8, r15]

workload:
  - map: { name: heap, size: 8K, populate: true }
  - store: { region: heap+0x1236, width: 2, times: 3_000_000, stride: 0, regs: { bx: 11, cx: 22, r8: 33, r15: 44 } }

expect:
  - samples: { event: stores, addr: heap }
    count: ">= 10"
    all:
      ip: store
      addr: heap+0x1236
      regs_intr: { abi: 2, bx: 11, cx: 22, di: heap+0x1236, r8: 33, r15: 44 }

snapshot: shape
