about: A sample's CPU mode is that of the tagged instruction, even if the interrupt arrives in the other mode.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 100_000, sample: [ip, tid] }

workload:
  - map: { name: heap, size: 2048 pages }
  - zigzag: { loops: 8_000_000 }
  - touch: heap

expect:
  - samples: { event: sampled, ip: kernel }
    all: { cpumode: kernel, task: main }
  - samples: { event: sampled, ip: zigzag }
    all: { cpumode: user, task: main }
