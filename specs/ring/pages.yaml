about: Records stay intact across the page boundaries of a ring buffer, however often it wraps.

matrix:
  direction: { forward: false, backward: true }
  ring:
    2: { pages: 2, burst: 50 * 1 page / 4K }
    8: { pages: 8, burst: 200 * 1 page / 4K }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    # Each record has 136 bytes, which does not divide the page size. The count makes each record different.
    sample: [identifier, ip, tid, addr, read, regs_intr]
    sample_regs_intr: [val0, val1, arg2, arg0, val2, val3, val4, val5, val6, val7]
    ring: { pages: $ring.pages, drain: manual, overwrite: $direction }

workload:
  - map: { name: cell, size: 1 page }
  - repeat:
      times: 3
      steps:
        - store: { region: cell, times: $ring.burst, regs: &regs { val0: 1, val1: 2, val2: 3, val3: 4, val4: 5, val5: 6, val6: 7, val7: 8 } }
        - drain: stores

expect:
  - samples: stores
    count: 3 * $ring.burst
    all: { length: 136, identifier: stores, ip: store, task: main, cpumode: user, addr: cell+0 }
  - samples: stores
    all: { regs_intr: { <<: *regs, abi: 2, arg0: cell+0, arg2: 1 } }
    first: { read.value: 1 }
    stride: { read.value: 1 }
  - { counter: stores, is: { value: 3 * $ring.burst } }

snapshot: none
