about: A drained AUX area wraps around, while aux_head and the offsets in AUX records keep rising.

events:
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 4 }, ring: { drain: manual }, start: disabled }

workload:
  - repeat:
      times: 55
      steps:
        - repeat: { times: 20, steps: [enable: trace, spin: { loops: 500 }, disable: trace] }
        - drain: trace

expect:
  - records: AUX
    name: pieces
    all: { truncated: false }
    increasing: [aux_offset]
  - page: trace
    is: { aux_head: { all_of: ["> 16K", pieces.sum.aux_size] } }

snapshot: shape
