about: With -A, each interval and the summary have each CPU's own count.
use: shared.yaml
requires: [breakpoints, cpu_wide, two_cpus]
# A system-wide breakpoint takes a debug register from every task.
alone: true

recorder: perf stat -x, -I 40 --control fifo:<control> --summary -A -C <cpu0>,<cpu1> -e mem:<heap+0x3a5f8>:w:u

setup: [$heap]
workload: [$on_two_cpus, $boundary, $on_two_cpus, $second_boundary]

expect:
  - printed: { cpu: 0, elapsed: present }
    all: { value: "<= 5" }
    sum: { value: 10 }
  - printed: { cpu: 1, elapsed: present }
    all: { value: "<= 30" }
    sum: { value: 60 }
  - printed: { elapsed: absent }
    sequence: [{ cpu: 0, value: 10 }, { cpu: 1, value: 60 }]
