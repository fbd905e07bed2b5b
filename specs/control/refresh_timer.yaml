about: REFRESH on a timer stops it after that many samples, and does not hang the machine.
links:
  - https://git.kernel.org/torvalds/c/eb3182ef0405
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+system+hang+caused+by+cpu-clock+usage"
# This case freezes Linux 6.16 and 6.17.
tags: [hazardous]

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: "${clock}:u", period: 500_000, sample: [ip], start: disabled }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - refresh: { event: timer, count: 2 }
  - repeat: { times: 40, steps: [spin: { for: 1ms }] }

expect:
  - samples: timer
    count: 2
