about: IBS samples on a CPU that has been taken offline and brought back.

events:
  sampled: { event: ibs_op//, period: 200_000, sample: [ip], start: disabled }

setup:
  - migrate: 0

workload:
  - hotplug: { offline: 1 }
  - hotplug: { online: 1 }
  - migrate: 1
  - enable: sampled
  - spin: { loops: 10_000_000 }

expect:
  - { samples: { event: sampled, ip: spin }, count: ">= 5" }
