about: The sort key parent is the innermost function of the callchain that matches -p.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -g -p <main>
readers:
  all: perf report -n --no-children -g none -s parent -p frame[34]
  matching: perf report -n --no-children -g none -s parent,sym -p frame[34] -x
  relative: perf report -n --no-children -g none -s parent -p frame[34] -x --percentage relative

workload: $chains

expect:
  - printed: all
    sequence: [{ parent: "[other]", samples: 30 }, { parent: frame3, samples: 11 }, { parent: frame4, samples: 9 }]
  - printed: matching
    sequence: [{ parent: frame3, symbol: touch, overhead: 2200 }, { parent: frame4, symbol: touch, overhead: 1800 }]
  - printed: relative
    sequence: [{ parent: frame3, overhead: 5500 }, { parent: frame4, overhead: 4500 }]
