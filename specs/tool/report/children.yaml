about: Children is the share of the samples that have a function anywhere in their callchain, counted once for each.
use: shared.yaml

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

recorder: perf record --no-bpf-event -e minor-faults/name=faults${arch.term}/u -c 1 ${arch.option} -p <main>
readers:
  usual: perf report -n -s sym -g none
  by_thread: perf report -n -s pid -g none
  by_file: perf report -n -s comm,dso -g none
  self: perf report -n -s sym -g none --no-children
  shallow: perf report -n -s sym -g callee -g none --max-stack 2
  limit: perf report -n -s sym -g none --percent-limit 35
  below: perf report -n -s sym -g folded,0,caller,count
  above: perf report -n -s sym -g folded,0,callee,count
  parents: perf report -n --no-children -g none -s parent -p frame[34]
  matching: perf report -n --no-children -g none -s parent,sym -p frame[34] -x
  relative: perf report -n --no-children -g none -s parent -p frame[34] -x --percentage relative

workload: $chains

expect:
  - printed: usual
    sequence:
      - { symbol: enter, children: 10000, overhead: 0, samples: 0 }
      - { symbol: [frame1, frame2], children: 9000, overhead: 0, samples: 0, times: 2 }
      - { symbol: touch, children: 7000, overhead: 7000, samples: 35 }
      - { symbol: frame3, children: 4000, overhead: 0 }
      - { symbol: load, children: 3000, overhead: 3000, samples: 15 }
      - { symbol: frame4, children: 1800, overhead: 0 }
      - { symbol: [frame5, frame6, frame7, frame8], children: 1200, overhead: 0, times: 4 }
    distinct: symbol
    all: { total: 50 }
  - printed: by_thread
    sequence: [{ task: helper, children: 7000, overhead: 7000 }, { task: main, children: 3000, overhead: 3000 }]
  - printed: by_file
    is: { children: 10000, overhead: 10000, samples: 50 }
  - printed: self
    sequence: [{ symbol: touch, overhead: 7000 }, { symbol: load, overhead: 3000 }]
    all: { children: absent }
  - printed: shallow
    sequence:
      - { symbol: touch, children: 7000 }
      - { symbol: frame2, children: 6200 }
      - { symbol: load, children: 3000 }
      - { symbol: frame3, children: 2200 }
      - { symbol: enter, children: 1000 }
      - { symbol: frame4, children: 600 }
  - printed: limit
    sequence: [children: 10000, { children: 9000, times: 2 }, children: 7000, children: 4000]
  - printed: { by: below, symbol: frame3, folded: true }
    sequence:
      - { samples: 11, callchain_symbols: [frame3, touch] }
      - { samples: 6, callchain_symbols: [frame3, frame4, frame5, frame6, frame7, frame8, frame1, frame2, touch] }
      - { samples: 3, callchain_symbols: [frame3, frame4, touch] }
  - printed: { by: above, symbol: frame3, folded: true }
    is: { samples: 20, callchain_symbols: [frame3, frame2, frame1, enter] }
  # The parent is the innermost function of the callchain that matches -p.
  - printed: parents
    sequence: [{ parent: "[other]", samples: 30 }, { parent: frame3, samples: 11 }, { parent: frame4, samples: 9 }]
  - printed: matching
    sequence: [{ parent: frame3, symbol: touch, overhead: 2200 }, { parent: frame4, symbol: touch, overhead: 1800 }]
  - printed: relative
    sequence: [{ parent: frame3, overhead: 5500 }, { parent: frame4, overhead: 4500 }]
