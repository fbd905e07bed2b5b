about: From precise level 2 up, a sample's instruction pointer is marked exact.
requires: [pebs]

matrix:
  level:
    p: { letters: p, exact: [true, false] } # adaptive PEBS is exact at every level
    pp: { letters: pp, exact: true }
    ppp: { letters: ppp, exact: true }
    highest: { letters: P, exact: [true, false] }

events:
  precise: { event: "cycles:u${level.letters}", period: 200_003, sample: [ip, tid, period] }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: precise
    count: ">= 10"
    all: { task: main, period: 200_003 }
    share: { of: { ip: spin, cpumode: user, exact_ip: $level.exact }, is: ">= 90%" }

snapshot: shape
