about: A command name is printed in full, even if the thread later took a shorter one.

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -p <main>
readers:
  top: perf report -n -s comm

workload:
  - map: { name: heap, size: 4 pages }
  - rename: a_longer_name
  - touch: { region: heap, size: 3 pages }
  - rename: short
  - touch: heap

expect:
  - printed: top
    sequence: [{ comm: a_longer_name, samples: 3 }, { comm: short, samples: 1 }]

known_bug:
  bug: perf-report-cuts-earlier-name
  expect:
    - printed: top
      sequence: [{ comm: a_longe, samples: 3 }, { comm: short, samples: 1 }]
