about: A disabled trace event adds nothing to its AUX area.

events:
  trace: { event: intel_pt//u, aux: { pages: 16 }, start: disabled }

workload:
  - spin: { loops: 500 }
  - mark: before
  - repeat: { times: 1, steps: [enable: trace, spin: { loops: 500 }, disable: trace] }
  - mark: stopped
  - spin: { loops: 500 }
  - sleep: 1ms

expect:
  - page: { event: trace, at: before }
    is: { aux_head: 0 }
  - records: AUX
    between: [before, stopped]
    name: pieces
  - page: trace
    is: { aux_head: pieces.sum.aux_size }

snapshot: shape
