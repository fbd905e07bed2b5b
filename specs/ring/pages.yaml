about: Records stay intact across the page boundaries of a ring buffer, however often it wraps.

matrix:
  direction: { forward: false, backward: true }
  ring:
    2: { pages: 2, burst: 50 }
    8: { pages: 8, burst: 200 }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    # Each record has 136 bytes, which does not divide the page size. The count makes each record different.
    sample: [identifier, ip, tid, addr, read, regs_intr]
    sample_regs_intr: [bx, cx, dx, di, r8, r9, r10, r11, r12, r13]
    ring: { pages: $ring.pages, drain: manual, overwrite: $direction }

workload:
  - map: { name: cell, size: 4K }
  - repeat:
      times: 3
      steps:
        - store: { region: cell, times: $ring.burst, regs: &regs { bx: 1, cx: 2, r8: 3, r9: 4, r10: 5, r11: 6, r12: 7, r13: 8 } }
        - drain: stores

expect:
  - samples: stores
    count: 3 * $ring.burst
    all: { length: 136, identifier: stores, ip: store, task: main, addr: cell+0, regs_intr: *regs }
    stride: { read.value: 1 }
