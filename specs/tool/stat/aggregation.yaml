about: The rows of each core, socket or node add up to the whole count, and cover each CPU once.
use: shared.yaml
requires: [breakpoints, cpu_wide, two_cpus]
# A system-wide breakpoint takes a debug register from every task.
alone: true
matrix:
  by:
    core: { options: "--per-core", label: "S*-D*-C*" }
    socket: { options: "--per-socket -j", label: { all_of: ["S*", not: "*-*"] } }
    node: { options: "--per-node -x,", label: "N*" }

recorder: perf stat ${by.options} -C <cpu0>,<cpu1> -e minor-faults/name=faults/u,mem:<heap+0x3a5f8>:w:u -- <workload>

setup: [$heap]
workload: $on_two_cpus

expect:
  - printed: $breakpoints
    all: { aggregate: $by.label, value: [5, 30, 35] }
    distinct: aggregate
    sum: { value: 35, cpus: 2 }
