about: A counter's interrupt copies the newest trace data into its sample, and tracing then continues.
since: "5.5"

events:
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 16, snapshot: true } }
  cycles: { event: "cycles:u", group: trace, period: 1_000_003, sample: [ip, aux], aux_sample_size: 256 }

workload:
  - spin: { loops: 20_000_000 }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 3"
    all: { aux.length: 256 }
    distinct: [aux] # the trace gets a new timestamp each time it resumes

snapshot: none
