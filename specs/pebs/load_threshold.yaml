about: With ldlat, the loads that are sampled are slow ones.
requires: [mem_loads]

events:
  loads: { event: "cpu/mem-loads,ldlat=30/upp", period: 211, sample: [ip, addr, weight] }

workload:
  - map: { name: heap, size: 16M, populate: true } # well beyond any second-level cache
  - chase: { region: heap, loops: 1_000_000 }

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    # Some CPUs compare the instruction's latency with the threshold, but report the cache latency, which is lower.
    share: { of: { weight: ">= 30" }, is: ">= 50%" }

snapshot: shape
