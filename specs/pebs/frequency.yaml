about: In frequency mode, the kernel raises a precise event's period from its small start.
requires: [pebs]

events:
  precise: { event: "cycles:upp", freq: 2000, sample: [ip, period] }

workload:
  - spin: { loops: 3_000_000 }
  - spin: { for: 20ms }

expect:
  - samples: precise
    count: ">= 3"
    all: { period: "> 0", exact_ip: true }
    any: { period: "> 1000" } # it falls again if the machine cannot sample that often

snapshot: shape
