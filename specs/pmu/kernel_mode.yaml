about: A hardware sample taken in the kernel says so.

events:
  cycles: { event: "cycles:k", period: 50_021, sample: [ip, tid] }

workload:
  - map: { name: heap, size: 2048 pages }
  - touch: heap

expect:
  - samples: { event: cycles, ip: kernel }
    count: ">= 3"
    all: { cpumode: kernel, task: main }

snapshot: shape
