about: A precise load says that it was a load, and how long it took.
since: "5.12"
requires: [mem_loads]

matrix:
  weight: [weight, weight_struct]

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [ip, addr, $weight, data_src] }

workload:
  - map: { name: heap, size: 4M, populate: true }
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    all: { ip: chase, addr: { multiple_of: 8 }, mem.op: load }
    share: { of: { weight: "> 0" }, is: ">= 90%" }

snapshot: shape
