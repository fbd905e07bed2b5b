about: A precise sample's CPU mode is that of the sampled instruction, not the mode in which its batch is drained.
requires: [pebs]

events:
  both: { event: "cycles:pp", period: 500_009, sample: [ip, tid] }

workload:
  - map: { name: heap, size: 4M }
  - spin: { loops: 12_000_000 }
  - touch: heap

expect:
  - samples: { event: both, ip: kernel }
    all: { cpumode: kernel, exact_ip: true, task: main }
  - samples: { event: both, ip: spin }
    all: { cpumode: user, exact_ip: true, task: main }

snapshot: shape
