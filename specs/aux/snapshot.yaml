about: A read-only AUX area is overwritten rather than truncated.

events:
  trace: { event: intel_pt/mtc=0/u, aux: { pages: 2, snapshot: true }, ring: { pages: 16 }, start: disabled }

workload:
  - repeat: { times: 600, steps: [enable: trace, spin: { loops: 500 }, disable: trace] } # each pass writes 16 bytes or more

expect:
  - records: AUX
    all: { overwrite: true, truncated: false }
  - page: trace
    is: { aux_head: "<= 8K", aux_tail: 0 } # here the head is an offset

snapshot: shape
