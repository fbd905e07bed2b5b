about: A software event and a breakpoint stay in one group.
use: shared.yaml
requires: [breakpoints]

recorder: perf stat -x, -e {minor-faults:u,mem:<heap>:w:u} -- <workload>

workload:
  - $heap
  - store: { region: heap, times: 3 }

expect:
  - printed: $breakpoints
    is: { value: 3 }
  - opens: { used: true, bp_addr: heap }
    is: { leader: minor-faults }

# A group is split by PMU, and evsel__compute_group_pmu_name() keeps software PMUs together only beside a hardware one.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/parse-events.c?h=v6.12
  on: { perf: ">=6.12" }
  expect:
    - opens: { used: true, bp_addr: heap }
      is: { leader: absent }
