about: Where a record has one latency, it is the first member of the weight struct and the others are 0.
since: "5.12"
requires: [pebs, mem_loads, fixed_pebs]

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [addr, weight_struct] }

workload:
  - map: { name: heap, size: 1M, populate: true }
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    all: { weight: ">= 3", var2_w: 0, var3_w: 0 }

snapshot: shape
