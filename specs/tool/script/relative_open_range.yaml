about: With --reltime, a range without an end reaches to the end of the recording.

known_bug:
  bug: perf-script-reltime-open-range-empty
  expect:
    - { printed: { by: lines, addr: heap+1 page }, count: 0 }

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: perf script -F addr --reltime --time 0.001,

workload:
  - map: { name: heap, size: 2 pages }
  - store: heap
  - sleep: { for: 2ms }
  - store: heap+1 page

expect:
  - { printed: { by: lines, addr: heap+1 page }, count: 1 }
