about: From Sapphire Rapids and Gracemont on, a precise store has a latency too.
since: "5.12"
requires: [pebs, mem_stores, pebs_latencies]

events:
  stores: { event: cpu/mem-stores/upp, period: 50_021, sample: [addr, weight_struct] }

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: stores, addr: heap }
    count: ">= 5"
    all: { weight: "<= 65535" }
    any: { var2_w: "> 0" }

snapshot: shape
