about: perf stat report can aggregate saved system-wide counts in any way.
use: shared.yaml
requires: [breakpoints, cpu_wide, two_cpus]
# A system-wide breakpoint takes a debug register from every task.
alone: true
matrix:
  cpus:
    both: { list: "<cpu0>,<cpu1>", count: 2, stores: 35, first: [{ cpu: 0, value: 5 }] }
    second: { list: "<cpu1>", count: 1, stores: 30, first: [] }

recorder: >-
  perf stat record -o perf.data -C ${cpus.list}
  -e minor-faults/name=faults/u,mem:<heap+0x3a5f8>:w:u -- <workload>
readers:
  whole: perf stat report
  cpu: perf stat report -A
  core: perf stat report --per-core
  die: perf stat report --per-die
  socket: perf stat report --per-socket
  node: perf stat report --per-node
  script: sh -c '<perf> script'

setup: [$heap]
workload: $on_two_cpus

expect:
  - printed: { by: [recorder, whole], event: "mem:*" }
    each: by
    groups: 2
    is: { value: $cpus.stores, cpu: absent, aggregate: absent }
  - printed: { by: cpu, event: "mem:*" }
    sequence: [$cpus.first, { cpu: 1, value: 30 }]
  - printed: { by: [core, die, socket, node], event: "mem:*" }
    each: by
    groups: 4
    sum: { value: $cpus.stores, cpus: $cpus.count }
  - printed: { by: script, line: "* -1 * 30 * mem:*" }
    count: 1

known_bug: $unreadable_file
