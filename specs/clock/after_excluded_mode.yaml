about: A timer that expires in an excluded mode keeps running, and takes later samples.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", period: 500_000, ring: 4, sample: [ip], signal: SIGRT }

# Filling in the pages keeps the task in the kernel for more than a period.
workload:
  - map: { name: heap, size: 2048 pages, populate: true }
  - repeat: { times: 500, until: { signals: 3 }, steps: [spin: { for: 500us }] }

expect:
  - { samples: timer, count: ">= 3", all: { cpumode: user } }
