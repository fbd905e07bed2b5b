about: Each frame of a callchain is shown in order, with the symbol and the file that its address had at that time.
use: shared.yaml

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

matrix:
  form:
    file: { options: "" }
    pipe: { options: -o - }

recorder: perf record --no-bpf-event -e page-faults/name=faults${arch.term}/u -c 1 -d ${arch.option} -k monotonic ${form.options} -- <workload>
readers:
  lines: perf script -i <input> -F comm,tid,addr,ip,sym,symoff,dso
  usual: perf script -i <input>
  hidden: perf script -i <input> -F addr,ip,sym,dso -G
  two: perf script -i <input> -F addr,ip,sym --max-stack 2
  stopped: perf script -i <input> -F addr,ip,sym --stop-bt frame2,lib_frame
  callees: perf report -i <input> -n --no-children --sort symbol -g folded,0,callee,count
  callers: perf report -i <input> -n --no-children --sort symbol -g folded,0,caller,count
  short: perf report -i <input> -n --no-children --sort symbol -g folded,0,callee,count --max-stack 2

workload:
  - map: { name: heap, size: 16 pages }
  - map: { <<: $code, name: text, file: lib, linked_at: 0x41000, symbols: { in_lib: touch, lib_frame: frame1 } }
  - touch: { region: heap, size: 1 page }
  - touch: { region: heap+1 page, size: 2 pages, depth: 3 }
  - store: { region: heap+3 pages, depth: 10 }
  - touch: { region: heap+4 pages, size: 3 pages, depth: 1, in: text }
  - map: { <<: $code, name: text2, at: text, file: newer, symbols: { in_newer: touch, newer_frame: frame1 } }
  - thread: { name: worker, steps: [touch: { region: heap+7 pages, size: 1 page, depth: 1, in: text2 }] }

expect:
  - printed: { by: lines, addr: heap }
    sequence:
      - { callchain_symbols: [touch, enter], callchain_dsos: [workload, workload] }
      - { callchain_symbols: $three_deep, times: 2 }
      - { callchain_symbols: $ten_deep }
      - { callchain_symbols: [in_lib, lib_frame, "[unknown]"], callchain_dsos: [lib, lib, lib], times: 3 }
      - { callchain_symbols: [in_newer, newer_frame, "[unknown]"], callchain_dsos: [newer, newer, newer] }
  # A frame's offset counts from the start of its symbol, wherever the file is mapped.
  - printed: { by: lines, addr: heap }
    all: { symbol_offset: "< 128" }
  - printed: { by: usual, symbol: [touch, store] }
    sequence:
      - { callchain_symbols: [touch, enter] }
      - { callchain_symbols: $three_deep, times: 2 }
      - { callchain_symbols: $ten_deep }
  - { printed: hidden, all: { callchain: absent }, agrees: true }
  - printed: { by: two, addr: heap }
    sequence:
      - { callchain_symbols: [touch, enter] }
      - { callchain_symbols: [touch, frame3], times: 2 }
      - { callchain_symbols: [store, frame2] }
      - { callchain_symbols: [in_lib, lib_frame], times: 3 }
      - { callchain_symbols: [in_newer, newer_frame] }
  - printed: { by: stopped, addr: heap }
    sequence:
      - { callchain_symbols: [touch, enter] }
      - { callchain_symbols: [touch, frame3, frame2], times: 2 }
      - { callchain_symbols: [store, frame2] }
      - { callchain_symbols: [in_lib, lib_frame], times: 3 }
      - { callchain_symbols: [in_newer, newer_frame, "[unknown]"] }
  - printed: { by: callees, folded: true, symbol: touch }
    sequence: [{ callchain_symbols: $three_deep, samples: 2 }, { callchain_symbols: [touch, enter], samples: 1 }]
  - printed: { by: callees, folded: true, symbol: store }
    is: { callchain_symbols: $ten_deep, samples: 1 }
  - printed: { by: callers, folded: true, symbol: touch }
    sequence:
      - { callchain_symbols: [enter, frame1, frame2, frame3, touch], samples: 2 }
      - { callchain_symbols: [enter, touch], samples: 1 }
  - printed: { by: callers, folded: true, symbol: in_lib }
    is: { callchain_symbols: ["[unknown]", lib_frame, in_lib], samples: 3 }
  - printed: { by: short, folded: true, symbol: touch }
    sequence: [{ callchain_symbols: [touch, frame3], samples: 2 }, { callchain_symbols: [touch, enter], samples: 1 }]
