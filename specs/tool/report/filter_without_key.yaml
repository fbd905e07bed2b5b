about: A filter keeps just the matching samples of a row, even if its key is not a sort key.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -p <main>
readers:
  top: perf report -n -s dso -c worker

setup: $files
workload: $hundred

expect:
  - printed: top
    sequence: [{ dso: libone, samples: 21 }, { dso: libtwo, samples: 17 }]

# hists__findnew_entry() adds a sample to a row without comparing their filters, so the first sample decides for all.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/hist.c?h=v6.12
  on: { perf: ">=6.1, <6.13" }
  expect:
    - printed: top
      sequence: [{ dso: libtwo, samples: 44 }]
