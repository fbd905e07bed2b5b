about: --time keeps the samples of its ranges, and the sort key time puts each sample in its own slice.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -k monotonic -p <main>
readers:
  until: perf report -n -s pid --time ,<after_main>
  within: perf report -n -s pid --time <after_main>,<after_second>
  since: perf report -n -s pid --time <after_second>,
  ranges: perf report -n -s pid --time '<start>,<after_main> <after_first>,<after_second>'
  all: perf report -n -s pid --time 0%-100%
  first_half: perf report -n -s dso --time 50%/1
  second_half: perf report -n -s dso --time 50%/2
  slices: perf report -n -s time,pid --time-quantum 10us
  in_order: perf report -F time,sample -s time --time-quantum 10us
  exact: perf report -F time,sample -s time --time-quantum 1ns --ns
  compared: >-
    sh -c '<perf> diff -s dso --time <start>,<after_main>:<after_main>,<after_second> perf.data perf.data
    | grep "lib\|workload"'
  usual: perf report -n -s time

setup: $files
workload: $hundred

expect:
  - samples: faults
    name: taken
    count: 100
  - printed: until
    is: { task: main, samples: 35, total: 35, overhead: 10000 }
  - printed: within
    sequence: [{ task: second, samples: 20, overhead: 5263 }, { task: first, samples: 18, overhead: 4737 }]
  - printed: since
    is: { task: child, samples: 27, total: 27 }
  - printed: ranges
    sequence: [{ task: main, samples: 35 }, { task: second, samples: 20 }]
  - printed: all
    agrees: true
  - printed: first_half
    name: half
    sum: { samples: 1..99 }
  - printed: second_half
    sum: { samples: 100 - half.sum.samples }
  - printed: slices
    all: { time: { multiple_of: 10us } }
    sum: { samples: 100 }
  - printed: { by: slices, task: first }
    all: { time: { all_of: ["> after_main - 10us", "< after_first"] } }
    sum: { samples: 18 }
  - printed: in_order
    following: { time: "> previous.time" }
    first: { time: taken.first.time / 10us * 10us }
    last: { time: taken.last.time / 10us * 10us }
    sum: { samples: 100 }
  - printed: exact
    first: { time: taken.first.time }
    last: { time: taken.last.time }
  - printed: usual
    all: { time: { multiple_of: 100ms } }
    any: { time: taken.first.time / 100ms * 100ms }
  # libone goes from 15 of 35 samples to 21 of 38, and libtwo is new with the other 17.
  - printed: compared
    sequence: [line: "+44.74% *libtwo", line: "42.86% *+12.41% *libone", line: "57.14% *workload"]
