about: A full AUX area is reported as truncated and is never overrun, and it accepts trace data again after it is drained.

events:
  trace: { event: intel_pt/mtc=0/u, aux: { pages: 2 }, ring: { pages: 16, drain: manual }, start: disabled }

workload:
  - repeat: { times: 600, steps: [enable: trace, spin: { loops: 500 }, disable: trace] } # each pass writes 16 bytes or more
  - mark: full
  - drain: trace
  - repeat: { times: 2, steps: [enable: trace, spin: { loops: 500 }, disable: trace] }

expect:
  - records: AUX
    between: [start, full]
    last: { truncated: true }
  - page: { event: trace, at: full }
    name: filled
    is: { aux_head: 4K..8K, aux_tail: 0 }
  - records: AUX
    between: [full, end]
    first: { aux_offset: filled.first.aux_head }
    all: { truncated: false, aux_size: "> 0" }

snapshot: shape
