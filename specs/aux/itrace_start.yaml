about: ITRACE_START names the traced task once on each CPU, however often tracing stops there.

events:
  trace:
    event: intel_pt//u
    aux: { pages: 16 }
    target: { task: main, cpus: [0, 1] }
    sample: [time, cpu]
    sample_id_all: true

setup:
  - migrate: 1

workload:
  - repeat: { times: 2, steps: [spin: { loops: 500 }, migrate: 0, spin: { loops: 500 }, migrate: 1] }

expect:
  - records: ITRACE_START
    sequence:
      - { task: main, cpu: 1 }
      - { task: main, cpu: 0 }
  - records: AUX
    each: cpu
    groups: 2
    count: ">= 2"
    first: { aux_offset: 0 }

snapshot: { records: ITRACE_START }
