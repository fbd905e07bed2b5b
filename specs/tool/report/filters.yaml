about: A filter keeps just the matching rows, and --percentage says whether the others stay in the total.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -p <main>
readers:
  list: sh -c 'printf "main\nother\n" > names'
  comms: perf report -n -s comm -c main,other
  comms_in_file: perf report -n -s comm -c file://names
  comms_absolute: perf report -n -s comm -c main,other --percentage absolute
  comms_relative: perf report -n -s comm -c main,other --percentage relative
  comm: perf report -n -s comm,dso --comms worker --percentage relative
  dsos: perf report -n -s dso -d libone,workload
  dso_by_path: perf report -n -s dso,comm --dsos <libtwo> --percentage relative
  symbols: perf report -n -s sym -S only_one,only_two,only --percentage relative
  symbol: perf report -n -s dso,sym --symbols common
  substring: perf report -n -s comm,sym --symbol-filter nly_
  substring_relative: perf report -n -s comm,sym --percentage relative nly_
  process: perf report -n -s pid --pid <main>
  threads: perf report -n -s pid --tid <first>,<child> --percentage relative
  together: perf report -n -s pid,dso,sym -c worker,other -d libone,libtwo -S common,touch --pid <main>
  resolved: perf report -n -s sym -U
  limit: perf report -n -s sym --percent-limit 5.5
  limit_relative: perf report -n -s dso,sym -d libone --percentage relative --percent-limit 10
  nothing: perf report -n -s comm -c work

setup: $files
workload: $hundred

expect:
  - printed: { by: [comms, comms_in_file, comms_absolute] }
    each: by
    groups: 3
    sequence: [{ comm: main, samples: 35, overhead: 3500 }, { comm: other, samples: 27, overhead: 2700 }]
    all: { total: 100 }
  - printed: comms_relative
    sequence: [{ comm: main, samples: 35, overhead: 5645 }, { comm: other, samples: 27, overhead: 4355 }]
    all: { total: 62 }
  - printed: comm
    sequence: [{ dso: libone, samples: 21, overhead: 5526 }, { dso: libtwo, samples: 17, overhead: 4474 }]
  - printed: dsos
    sequence: [{ dso: libone, overhead: 3600 }, { dso: workload, overhead: 2000 }]
  - printed: dso_by_path
    sequence: [{ comm: other, samples: 27, overhead: 6136 }, { comm: worker, samples: 17, overhead: 3864 }]
  - printed: { by: [symbols, substring_relative] }
    each: by
    groups: 2
    sequence: [{ symbol: only_two, overhead: 7500 }, { symbol: only_one, overhead: 2500 }]
    all: { total: 8 }
  - printed: symbol
    sequence: [{ dso: libtwo, overhead: 3800 }, { dso: libone, overhead: 3000 }]
  - printed: substring
    sequence: [{ symbol: only_two, overhead: 600 }, { symbol: only_one, overhead: 200 }]
  - printed: process
    sequence: [{ task: main, overhead: 3500 }, { task: second, overhead: 2000 }, { task: first, overhead: 1800 }]
  - printed: threads
    sequence: [{ task: child, overhead: 6000 }, { task: first, overhead: 4000 }]
  - printed: together
    sequence:
      - { task: first, dso: libtwo, samples: 11 }
      - { task: second, dso: libone, samples: 10 }
      - { task: first, dso: libone, samples: 7 }
  # -U drops samples before they reach the total.
  - printed: resolved
    sequence: [{ samples: 38, overhead: 3958 }, samples: 30, samples: 20, samples: 6, samples: 2]
    all: { total: 96 }
  - printed: limit
    sequence: [overhead: 3800, overhead: 3000, overhead: 2000, overhead: 600]
  - printed: limit_relative
    sequence: [{ samples: 30, overhead: 8333 }, { samples: 4, overhead: 1111 }]
  - printed: nothing
    count: 0
