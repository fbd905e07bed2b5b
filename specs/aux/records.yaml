about: AUX records describe consecutive pieces of the trace, with no gap, up to aux_head.

events:
  trace: { event: intel_pt//u, aux: { pages: 16 }, start: disabled, sample: [tid], sample_id_all: true }

workload:
  - repeat: { times: 5, steps: [enable: trace, spin: { loops: 500 }, disable: trace] }

expect:
  - records: AUX
    name: pieces
    count: ">= 5"
    first: { aux_offset: 0 }
    all: { aux_size: "> 0", flags: 0, task: main }
    increasing: [aux_offset]
  - page: trace
    is: { aux_head: { all_of: [pieces.sum.aux_size, pieces.last.aux_offset + pieces.last.aux_size] } }

snapshot: shape
