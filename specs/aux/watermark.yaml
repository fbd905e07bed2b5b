about: A reader is woken once the trace passes aux_watermark, and not before.

events:
  trace:
    event: intel_pt/branch=0,mtc=0/u
    aux: { pages: 64, watermark: 4K }
    ring: { pages: 16, drain: manual }
    start: disabled

workload:
  - repeat: { times: 1, steps: [enable: trace, spin: { loops: 500 }, disable: trace] }
  - poll: { event: trace, name: below }
  - repeat: { times: 300, steps: [enable: trace, spin: { loops: 500 }, disable: trace] } # each pass writes 16 bytes or more
  - poll: { event: trace, name: above, timeout: 5s }

expect:
  - polls: below
    is: { in: false }
  - polls: above
    is: { in: true }
  - page: trace
    is: { aux_head: 4K..63K } # the default watermark is a quarter of the area

snapshot: { polls: trace }
