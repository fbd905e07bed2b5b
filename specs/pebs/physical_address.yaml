about: Precise stores to two places in one page have physical addresses just as far apart.
requires: [mem_stores]

events:
  stores: { event: cpu/mem-stores/upp, period: 10_007, sample: [addr, phys_addr] }

workload:
  - map: { name: page, size: 4K, populate: true, locked: true }
  - store: { region: page, width: 8, times: 2_000_000, stride: 0 }
  - store: { region: page+0x128, width: 8, times: 2_000_000, stride: 0 }

expect:
  - samples: { event: stores, addr: page+0 }
    name: base
    all: { phys_addr: { all_of: ["> 0", multiple_of: 4K] } }
  - samples: { event: stores, addr: page+0x128 }
    first: { phys_addr: base.last.phys_addr + 0x128 }

snapshot: shape
