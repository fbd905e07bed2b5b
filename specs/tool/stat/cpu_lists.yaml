about: -a and -C count on just the chosen CPUs, with or without a command.
use: shared.yaml
requires: [breakpoints, cpu_wide, two_cpus]
# A system-wide breakpoint takes a debug register from every task.
alone: true
matrix:
  mode:
    no_target: { options: "", stores: 35, cpus: ">= 2" }
    all_started: { options: "-a -- <workload>", stores: 35, cpus: ">= 2" }
    second_started: { options: "-C <cpu1> -- <workload>", stores: 30, cpus: 1 }
    both: { options: "-C <cpu1>,<cpu0>", stores: 35, cpus: 2 }

recorder: perf stat -x, -e minor-faults/name=faults/u,mem:<heap+0x3a5f8>:w:u ${mode.options}

setup: [$heap]
workload: $on_two_cpus

expect:
  - printed: $breakpoints
    is: { value: $mode.stores, running: 10000 }
  - opens: minor-faults
    count: $mode.cpus
    distinct: cpu
    all: { pid: -1, enable_on_exec: false, disabled: true }
