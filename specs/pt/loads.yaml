about: A load that is sampled into the trace keeps its address and latency.
requires: [pebs_via_pt, mem_loads]
use: shared.yaml

events:
  trace: $leader
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, group: trace, aux_output: true, sample: [ip, addr, weight] }

setup:
  - map: { name: heap, size: 4M, populate: true }

workload:
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    all: { synthesized: true, ip: chase }
    share: { of: { weight: "> 0" }, is: ">= 90%" }

snapshot: shape
