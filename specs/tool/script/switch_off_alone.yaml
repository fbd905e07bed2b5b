about: --switch-off hides the samples after that event, even without --switch-on.

known_bug:
  bug: perf-script-switch-off-alone-ignored
  expect:
    - { printed: { by: lines, event: faults }, count: 4 }

# The second event takes its only sample at the end of the third fault.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults,period=1/u -e minor-faults/name=third,period=3/u
  --per-thread -t <main>
readers:
  lines: perf script -F event,ip --switch-off third

workload:
  - map: { name: heap, size: 4 pages }
  - touch: heap

expect:
  - { printed: { by: lines, event: faults }, count: 3 }
