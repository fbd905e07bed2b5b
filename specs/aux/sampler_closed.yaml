about: An event that samples a trace can be closed before or after the trace event, and stops permanently when the trace event is closed.
since: "5.5"

events:
  trace: { event: intel_pt//u, aux: { pages: 2, snapshot: true } }
  first: &sampler { event: minor-faults:u, group: trace, period: 1, sample: [addr, aux], aux_sample_size: 64 }
  second: { <<: *sampler, event: page-faults:u }

workload:
  - map: { name: heap, size: 12K }
  - store: heap
  - close: first
  - store: heap+4K
  - close: trace
  - store: heap+8K
  - read: { event: second, name: orphaned }

expect:
  - samples: first
    is: { addr: heap+0, aux.length: 64 }
  - samples: second
    sequence: [addr: heap+0, addr: heap+4K]
    all: { aux.length: 64 }
  - reads: orphaned
    is: { bytes: 0 }

snapshot: none
