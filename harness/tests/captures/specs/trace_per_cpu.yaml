about: PEBS via Intel PT from two events, with a trace for each CPU.
requires: [pebs_via_pt, two_cpus]

events:
  trace:
    event: intel_pt/branch=0/u
    sample: [ip, tid, time, cpu]
    track: [context_switch]
    ring: { per: cpu }
    aux: { pages: 64 }
  cycles: { event: "cycles:uppp", group: trace, aux_output: true, period: 100003, sample: [ip, tid, time], ring: { per: cpu } }
  instructions: { event: "instructions:uppp", group: trace, aux_output: true, period: 300007, sample: [ip, tid, time], ring: { per: cpu } }

workload:
  - migrate: 0
  - spin: { for: 50ms }
  - migrate: 1
  - spin: { for: 50ms }

expect:
  - samples: { event: instructions }
    count: ">= 1"

snapshot: none
