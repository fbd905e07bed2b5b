about: --switch-off hides the samples after that event, even without --switch-on.

known_bug:
  # evswitch__discard() looks at its flag `discarding` only if there is an event that switches on.
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/evswitch.c?h=v6.12
  on: { perf: ">=6.1, <7.4" }
  expect:
    - { printed: { by: lines, event: faults }, count: 4 }

# The second event takes its only sample at the end of the third fault.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults,period=1/u -e minor-faults/name=third,period=3/u
  --per-thread -t <main>
readers:
  lines: perf script -F event,ip --switch-off third

workload:
  - map: { name: heap, size: 16K }
  - touch: heap

expect:
  - { printed: { by: lines, event: faults }, count: 3 }
