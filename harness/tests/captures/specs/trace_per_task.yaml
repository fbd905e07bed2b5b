about: PEBS via Intel PT, with nothing sampled by the trace event itself.
requires: [pebs_via_pt]

events:
  trace: { event: "intel_pt/branch=0/u", aux: { pages: 64 } }
  precise: { event: "cycles:uppp", group: trace, aux_output: true, period: 100003, sample: [ip, tid, time] }

workload:
  - spin: { for: 100ms }

expect:
  - samples: { event: precise }
    count: ">= 1"

snapshot: none
