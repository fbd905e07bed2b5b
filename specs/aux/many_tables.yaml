about: Tracing works in an AUX area that has more regions than one ToPA table can list.

events:
  # The watermark sets the size of a region, and a table lists about 500 regions.
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 1024, watermark: 4K }, start: disabled }

workload:
  - repeat: { times: 300, steps: [enable: trace, spin: { loops: 500 }, disable: trace] } # each pass writes 16 bytes or more

expect:
  - records: AUX
    name: pieces
    first: { aux_offset: 0 }
    following: { aux_offset: previous.aux_offset + previous.aux_size }
    all: { flags: 0 }
  - page: trace
    is: { aux_head: { all_of: ["> 4K", pieces.sum.aux_size] } }

snapshot: none
