about: Samples in a CPU-wide trace are attributed to the task that was running, although the PEBS records do not name it.
requires: [pebs_via_pt, tsc_clock]

definitions:
  - &shared { inherit: true, sample: [ip, tid, time, cpu, identifier], sample_id_all: true }

events:
  trace:
    <<: *shared
    event: intel_pt/branch=0/u
    aux: { pages: 256 }
    target: { task: main, cpus: [0] }
    track: [context_switch]
  precise: { <<: *shared, event: "cycles:upp", period: 200_003, group: trace, aux_output: true }

setup:
  - migrate: 0
  - map: { name: heap, size: 4K, populate: true }

workload:
  - thread: { name: child, steps: [chase: { region: heap, loops: 2_000_000 }] }
  - spin: { loops: 10_000_000 }
  - wait: child

expect:
  - samples: { event: precise, ip: spin }
    all: { task: main, cpu: 0 }
  - samples: { event: precise, ip: chase }
    all: { task: child, cpu: 0 }

snapshot: shape
