about: Each event's callchains have the depth that it asked for, and readers show 127 frames unless told otherwise.
use: shared.yaml
requires: [breakpoints]

recorder: >-
  perf record --no-bpf-event -c 1 -d
  -e mem:<heap>:w:u
  -e minor-faults/name=three,call-graph=fp,max-stack=3/u
  -e page-faults/name=whole,call-graph=fp/u
  -- <workload>
readers:
  lines: perf script -F event,addr,ip,sym
  five: perf script -F event,addr,ip,sym --max-stack 5
  one: perf script -F event,addr,ip,sym --max-stack 1
  top: perf report -n --no-children --sort symbol -g folded,0,callee,count

workload:
  - map: { name: heap, size: 2 pages }
  - touch: { region: heap, size: 1 page, depth: 3 }
  - store: { region: heap+1 page, depth: 125 }

expect:
  - printed: { by: [lines, five, one], event: "mem*" }
    count: 3
    all: { callchain: absent, symbol: touch }
  - printed: { by: [lines, five], event: three, addr: heap }
    count: 4
    cycle: [{ callchain_symbols: [touch, frame3, frame2] }, { callchain_symbols: [store, frame5, frame4] }]
  - printed: { by: lines, event: whole, addr: heap }
    sequence:
      - { callchain_symbols: $three_deep }
      - { callchain_symbols.length: 127, callchain_symbols: { ends_with: [frame1, enter] } }
  - printed: { by: five, event: whole, addr: heap }
    sequence: [{ callchain_symbols: $three_deep }, { callchain_symbols: [store, frame5, frame4, frame3, frame2] }]
  - printed: { by: one, event: whole, addr: heap }
    sequence: [{ callchain_symbols: [touch] }, { callchain_symbols: [store] }]
  - printed: { by: top, folded: true, symbol: store }
    sequence: [{ event: three, callchain_symbols.length: 3 }, { event: whole, callchain_symbols.length: 127 }]
