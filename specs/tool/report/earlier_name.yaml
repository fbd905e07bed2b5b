about: A command name is printed in full, even if the thread later took a shorter one.

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -p <main>
readers:
  top: perf report -n -s comm

workload:
  - map: { name: heap, size: 16K }
  - rename: a_longer_name
  - touch: { region: heap, size: 12K }
  - rename: short
  - touch: heap

expect:
  - printed: top
    sequence: [{ comm: a_longer_name, samples: 3 }, { comm: short, samples: 1 }]

# hists__calc_col_len() measures the thread's last name, and not the name of the row.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/hist.c?h=v6.12
  on: { perf: ">=6.1" }
  expect:
    - printed: top
      sequence: [{ comm: a_longe, samples: 3 }, { comm: short, samples: 1 }]
