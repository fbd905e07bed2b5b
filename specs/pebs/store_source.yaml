about: A precise store's data source says that it was a store, and that a constantly used cache line hit in L1.
requires: [pebs, mem_stores]

events:
  stores: { event: cpu/mem-stores/upp, period: 50_021, sample: [ip, addr, data_src] }

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: stores, addr: heap }
    count: ">= 5"
    all: { mem.op: store, mem.lock: absent }
    any: { mem.level: [l0, l1], mem.result: hit }

snapshot: shape
