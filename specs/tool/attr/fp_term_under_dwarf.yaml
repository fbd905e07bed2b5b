about: An event with call-graph=fp has user frames even if the other events use --call-graph dwarf.
requires: [x86_64]

recorder: >-
  perf record --no-bpf-event -c 1 --call-graph dwarf,64 -e minor-faults/name=faults,call-graph=fp/u -- <workload>

workload:
  - map: { name: heap, size: 4K }
  - touch: heap

expect:
  - attr: faults
    is: { exclude_callchain_user: false }
  - samples: { ip: touch }
    is: { stack_user: absent }

# evsel__reset_callgraph() clears the sample bits of the global option, but leaves exclude_callchain_user set.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/evsel.c?h=v6.12
  on: { perf: ">=6.1, <7.4" }
  expect:
    - attr: faults
      is: { exclude_callchain_user: true }
