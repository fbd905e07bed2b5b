about: -A gives each CPU a row with its own count.
use: shared.yaml
requires: [breakpoints, cpu_wide, two_cpus]
# A system-wide breakpoint takes a debug register from every task.
alone: true
matrix:
  mode:
    columns: { options: "-a", first: [{ cpu: 0, value: 5 }] }
    json: { options: "-a -j", first: [{ cpu: 0, value: 5 }] }
    second_only: { options: "-C <cpu1> -x,", first: [] }

recorder: perf stat -A -e {mem:<heap+0x3a5f0>:w:u,mem:<heap+0x3a5f8>:w:u} ${mode.options} -- <workload>

setup: [$heap]
workload: $on_two_cpus

expect:
  - printed: { by: recorder, event: "mem:*5f8*", cpu: [0, 1] }
    sequence: [$mode.first, { cpu: 1, value: 30 }]
  - printed: { by: recorder, event: "mem:*5f0*" }
    all: { value: 0 }
    distinct: cpu
