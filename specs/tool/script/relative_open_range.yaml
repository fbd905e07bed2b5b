about: With --reltime, a range without an end reaches to the end of the recording.

known_bug:
  # perf_time__parse_for_ranges_reltime() adds the first sample's time to the 0 that stands for a missing end.
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/time-utils.c?h=v6.12
  on: { perf: ">=6.1, <7.4" }
  expect:
    - { printed: { by: lines, addr: heap+4K }, count: 0 }

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: perf script -F addr --reltime --time 0.001,

workload:
  - map: { name: heap, size: 8K }
  - store: heap
  - sleep: { for: 2ms }
  - store: heap+4K

expect:
  - { printed: { by: lines, addr: heap+4K }, count: 1 }
