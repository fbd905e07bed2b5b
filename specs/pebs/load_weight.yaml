about: A load's weight is one latency, not several packed into a word.
requires: [pebs, mem_loads]

matrix:
  pebs: { single: 1, large: 0 }

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [ip, addr, weight], wakeup_events: $pebs }

workload:
  - map: { name: heap, size: 1M, populate: true }
  - chase: { region: heap, loops: 5_000_000 } # real CPUs count only a small share of the loads

expect:
  - samples: { event: loads, addr: heap }
    count: ">= 10"
    all: { ip: chase+0x2d } # the load instruction in `chase`
    share: { of: { weight: 1..65535 }, is: ">= 90%" }

snapshot: shape
