about: At precise level 2 a sample names the instruction that made the store, and at level 1 the one after it.
requires: [pebs, mem_stores]

matrix:
  level:
    p: { letters: p, ip: store+0x3c, exact: false }
    pp: { letters: pp, ip: store+0x39, exact: true }
  pebs: { single: 1, large: 0 }

events:
  stores: { event: "cpu/mem-stores/u${level.letters}", period: 50_021, sample: [ip, addr], wakeup_events: $pebs }

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap+0x128, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: stores, addr: heap }
    count: ">= 5"
    all: { ip: $level.ip, exact_ip: $level.exact, addr: heap+0x128, cpumode: user }

snapshot: shape
