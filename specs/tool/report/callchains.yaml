about: Each distinct callchain of a row is printed once with its own amount, in either direction and in every style.
use: shared.yaml
matrix: { input: $inputs }

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

recorder: perf record --no-bpf-event -e minor-faults/name=faults${arch.term}/u -c 1 ${arch.option} ${input.option} -p <main>
readers:
  callee: perf report -i <input> --no-children -s sym -g folded,0,callee,count
  caller: perf report -i <input> --no-children -s sym -g folded,0,caller,count
  inverted: perf report -i <input> --no-children -s sym -G -g folded,0,count
  periods: perf report -i <input> --no-children -s sym -g folded,0,callee,period
  merged: perf report -i <input> --no-children -s comm -g folded,0,caller,count
  shares: perf report -i <input> --no-children -s sym -g folded,0,callee,percent
  threshold: perf report -i <input> --no-children -s sym -g folded,15,callee,count
  shallow: perf report -i <input> --no-children -s sym -g folded,0,callee,count --max-stack 3
  collapsed: perf report -i <input> --no-children -s sym -g folded,0,callee,count --ignore-callees frame3
  graph: >-
    sh -c '<perf> report -i <input> --stdio --no-children -s sym -S touch -g graph,0,caller | grep -o "[0-9.]*%--.*"'
  fractal: >-
    sh -c '<perf> report -i <input> --stdio --no-children -s sym -S touch -g fractal,0,caller | grep -o "[0-9.]*%--.*"'
  pruned: >-
    sh -c '<perf> report -i <input> --stdio --no-children -s sym -S touch -G --percent-limit 15
    | grep -o "[0-9.]*%--.*"'
  flat: sh -c '<perf> report -i <input> --stdio -q --no-children -s sym -S load -g flat,0,callee | grep -v "#"'

workload: $chains

expect:
  - printed: { by: [callee, periods], folded: true }
    each: by
    groups: 2
    sequence:
      - { samples: 15, callchain_symbols: [touch, frame2, frame1, enter] }
      - { samples: 11, callchain_symbols: [touch, frame3, frame2, frame1, enter] }
      - { samples: 6, line: "6 touch;frame2;frame1;frame8;frame7;frame6;frame5;frame4;frame3;frame2;frame1;enter" }
      - { samples: 3, callchain_symbols: [touch, frame4, frame3, frame2, frame1, enter] }
      - { samples: 10, callchain_symbols: [load, frame2, frame1, enter] }
      - { samples: 5, callchain_symbols: [load, enter] }
  - printed: { by: [caller, inverted], folded: true }
    each: by
    groups: 2
    sequence:
      - { samples: 15, callchain_symbols: [enter, frame1, frame2, touch] }
      - { samples: 11, callchain_symbols: [enter, frame1, frame2, frame3, touch] }
      - { samples: 6, line: "6 enter;frame1;frame2;frame3;frame4;frame5;frame6;frame7;frame8;frame1;frame2;touch" }
      - { samples: 3, callchain_symbols: [enter, frame1, frame2, frame3, frame4, touch] }
      - { samples: 10, callchain_symbols: [enter, frame1, frame2, load] }
      - { samples: 5, callchain_symbols: [enter, load] }
  - printed: { by: merged, folded: true }
    sequence: [samples: 15, samples: 11, samples: 10, samples: 6, samples: 5, samples: 3]
  - printed: { by: shares, folded: true }
    sequence: [overhead: 3000, overhead: 2200, overhead: 1200, overhead: 600, overhead: 2000, overhead: 1000]
  - printed: { by: threshold, folded: true }
    sequence: [samples: 15, samples: 11, samples: 10]
  - printed: { by: shallow, folded: true }
    sequence:
      - { samples: 21, callchain_symbols: [touch, frame2, frame1] }
      - { samples: 11, callchain_symbols: [touch, frame3, frame2] }
      - { samples: 3, callchain_symbols: [touch, frame4, frame3] }
      - { samples: 10, callchain_symbols: [load, frame2, frame1] }
      - { samples: 5, callchain_symbols: [load, enter] }
  - printed: { by: collapsed, folded: true }
    first: { symbol: frame3, samples: 20, callchain_symbols: [frame3, frame2, frame1, enter] }
    sum: { samples: 50 }
  # A graph has shares of the total, and a fractal has shares of the caller.
  - printed: graph
    sequence:
      - line: 40.00%--frame3
      - line: 22.00%--touch
      - line: 18.00%--frame4
      - line: 12.00%--frame5
      - line: 6.00%--touch
      - line: 30.00%--touch
  - printed: fractal
    sequence:
      - line: 57.14%--frame3
      - line: 55.00%--touch
      - line: 45.00%--frame4
      - line: 66.67%--frame5
      - line: 33.33%--touch
      - line: 42.86%--touch
  - printed: pruned
    sequence: [line: 40.00%--frame3, line: 22.00%--touch, line: 18.00%--frame4, line: 30.00%--touch]
  - printed: flat
    sequence:
      - line: "30.00% *load"
      - line: 20.00%
      - line: load
      - line: frame2
      - line: frame1
      - line: enter
      - line: 10.00%
      - line: load
      - line: enter
