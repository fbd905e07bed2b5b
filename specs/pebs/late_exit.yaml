about: A CPU's batch that is drained after a process has exited is ordered before the EXIT, and keeps that process's name.
requires: [pebs, pebs_time, tsc_clock]
alone: true

events:
  precise:
    event: cycles:upp
    period: 500_009
    sample: [ip, tid, time]
    track: [task, comm]
    sample_id_all: true
    target: { cpus: [0] }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [rename: brief, spin: { loops: 12_000_000 }] }
  - wait: child

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { task: child, comm: brief, dso: workload }
    after: { records: { type: FORK, task: child } }
    before: { records: { type: EXIT, task: child } }

snapshot: shape
