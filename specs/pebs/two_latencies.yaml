about: The weight struct holds a load's cache latency and then its instruction latency, which includes the cache latency.
since: "5.12"
requires: [pebs, mem_loads, pebs_latencies]

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [addr, weight_struct] }

workload:
  - map: { name: heap, size: 1M, populate: true }
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    share: { of: { weight: 1..65535, var2_w: ">= weight" }, is: ">= 90%" }
    any: { var2_w: "> weight" }

snapshot: shape
