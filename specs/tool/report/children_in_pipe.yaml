about: Callchains from a pipe give the column Children, as those from a file do.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -g -o - -p <main>
readers:
  top: perf report -i - -n -s sym -g none --children

workload: $chains

expect:
  - printed: { by: top, symbol: touch }
    is: { children: 7000, overhead: 7000 }

# report__setup_sample_type() drops the column before the pipe has told it that the samples have callchains.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/builtin-report.c?h=v6.12
  on: { perf: ">=6.1" }
  expect:
    - printed: { by: top, symbol: touch }
      is: { children: absent, overhead: 7000 }
