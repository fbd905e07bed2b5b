about: In frequency mode the kernel raises a hardware counter's period from its small start.

events:
  cycles: { event: "cycles:u", freq: 500, sample: [ip, period] }

workload:
  - spin: { loops: 5_000_000 }
  - spin: { for: 30ms }

expect:
  - samples: cycles
    count: ">= 3"
    all: { period: "> 0" }
    any: { period: "> 1000" } # it falls again if the machine cannot sample that often

snapshot: shape
