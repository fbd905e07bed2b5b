about: On AMD, the terms cmask, inv and edge reach the counter, so that a threshold which no cycle meets counts all cycles when inverted.
requires: [hardware, zen]

events:
  cycles: "cycles:uD"
  below_threshold: { event: "cpu/event=0xc0,cmask=255,inv/u", group: cycles }
  edges: { event: "cpu/event=0xc0,cmask=1,edge/u", start: disabled }

workload:
  - spin: { loops: 4_000_000 }

expect:
  - { attr: below_threshold, is: { config: 0xff80_00c0 } }
  - { attr: edges, is: { config: 0x104_00c0 } }
  - { counter: below_threshold, is: { value: { all_of: ["> 0", 90% * cycles.value..110% * cycles.value] } } }

snapshot: none
