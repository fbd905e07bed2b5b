about: On AMD, a counter samples on a CPU that has been taken offline and brought back.
requires: [hardware, zen]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [ip], start: disabled }

setup:
  - migrate: 0

workload:
  - hotplug: { offline: 1 }
  - hotplug: { online: 1 }
  - migrate: 1
  - enable: cycles
  - spin: { loops: 10_000_000 }

expect:
  - { samples: { event: cycles, ip: spin }, count: ">= 5" }

snapshot: none
