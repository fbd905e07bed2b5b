about: A tracepoint with its payload.

events:
  exits: { event: "raw_syscalls:sys_exit", period: 1, sample: [ip, tid, time, raw] }

workload:
  - map: { name: heap, size: 8K }

expect:
  - samples: { event: exits }
    count: ">= 1"

snapshot: none
