about: A task's precise samples lie between its FORK and its EXIT (their clock was offset before 6.1.16).
requires: [pebs]

events:
  precise:
    event: cycles:upp
    period: 200_003
    sample: [ip, tid, time]
    track: [task]
    sample_id_all: true
    inherit: true
    ring: { pages: 64 }

workload:
  - fork: { name: child, steps: [spin: { loops: 10_000_000 }] }
  - wait: child

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    all: { task: child }
    after: { records: FORK }
    before: { records: EXIT }

snapshot: shape
