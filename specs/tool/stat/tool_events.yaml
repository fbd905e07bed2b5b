about: duration_time is the elapsed time, and does not make the other events system-wide.

recorder: perf stat -e duration_time,minor-faults:u -- <workload>

workload:
  - sleep: 20ms

expect:
  - printed: { by: recorder, event: time elapsed }
    is: { value: 10ms..30s }
  - printed: { by: recorder, event: "duration_time*" }
    is: { value: 10ms..30s }
  - opens: minor-faults
    is: { task: main, cpu: -1 }

# Beside any event of the kernel, the tool's own events read as 0.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/tool_pmu.c
  on: { perf: ">=7.3, <7.4" }
  expect:
    - printed: { by: recorder, event: "duration_time*" }
      is: { value: 0 }
