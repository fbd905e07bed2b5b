about: --cpu keeps the samples and the other records of the given CPUs, and still applies the records that it hides.
requires: [two_cpus]

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic --sample-cpu -- <workload>
readers:
  zero: perf script -F comm,tid,cpu,addr --cpu <cpu0> --show-task-events
  one: perf script -F comm,tid,cpu,addr -C <cpu1> --show-task-events
  list: perf script -F comm,tid,cpu,addr -C <cpu1>,<cpu0>
  range: perf script -F comm,tid,cpu,addr -C <cpu0>-<cpu1>

workload:
  - map: { name: heap, size: 5 pages }
  - migrate: 0
  - rename: on_zero
  - migrate: 1
  - touch: { region: heap, size: 2 pages }
  - rename: on_one
  - migrate: 0
  - touch: heap+2 pages

expect:
  - { printed: { by: zero, addr: heap }, count: 3, all: { comm: on_one } }
  - { printed: { by: one, addr: heap }, count: 2, all: { comm: on_zero } }
  - { printed: { by: zero, type: COMM, comm: "on_*" }, is: { comm: on_zero } }
  - { printed: { by: one, type: COMM, comm: "on_*" }, is: { comm: on_one } }
  - { printed: { by: [list, range], addr: heap }, each: by, groups: 2, count: 5 }
