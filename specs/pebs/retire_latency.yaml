about: The third member of the weight struct is the time that an instruction took to retire.
since: "6.3"
requires: [pebs, mem_loads, retire_latency]

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [addr, weight_struct] }

workload:
  - map: { name: heap, size: 1M, populate: true }
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    any: { var3_w: "> 0" } # each load waits for the one before

snapshot: none
