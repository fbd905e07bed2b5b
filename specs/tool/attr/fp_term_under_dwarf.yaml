about: An event with call-graph=fp has user frames even if the other events use --call-graph dwarf.

recorder: >-
  perf record --no-bpf-event -c 1 --call-graph dwarf,64 -e minor-faults/name=faults,call-graph=fp/u -- <workload>

workload:
  - map: { name: heap, size: 1 page }
  - touch: heap

expect:
  - attr: faults
    is: { exclude_callchain_user: false }
  - samples: { ip: touch }
    is: { stack_user: absent }

known_bug:
  bug: perf-record-fp-term-loses-frames
  expect:
    - attr: faults
      is: { exclude_callchain_user: true }
