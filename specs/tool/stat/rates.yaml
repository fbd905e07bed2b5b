about: A rate is the row's own count over the CPU time of the same thread in the same interval.
use: shared.yaml
requires: [breakpoints]
matrix:
  mode:
    threads: { options: "-j --per-thread", rows_of: task }
    intervals: { options: "-x, -I 40", rows_of: elapsed }

recorder: perf stat ${mode.options} --control fifo:<control> -e task-clock:u,mem:<heap>:w:u -p <main>

setup:
  - $heap
  - thread: { name: helper, steps: [await: go, store: heap, spin: { for: 3ms }] }
workload:
  - store: { region: heap, times: 2 }
  - spin: { for: 15ms }
  - $boundary
  - post: go
  - wait: helper
  - $second_boundary

expect:
  - printed: { event: "mem:*", value: "> 0" }
    sum: { value: 3 }
  - printed: { event: ["task-clock*", "mem:*"] }
    each: ${mode.rows_of}
    sequence: [event: "task-clock*", event: "mem:*"]
  # perf reads one counter after the other. If an interval ends while a task runs, the breakpoint's own time differs from
  # the clock's, so the time must come from the clock's row. A task that wakes between the two reads leaves a count with
  # almost no time to divide by.
  # The unit is /sec or K/sec, and newer versions print no rate.
  - printed: { event: ["task-clock*", "mem:*"], time_running: ">= 100us" }
    each: ${mode.rows_of}
    following:
      metric:
        any_of:
          - absent
          - all_of: [">= 800 * 1s * value / previous.time_running", "<= 1200 * 1s * value / previous.time_running"]
          - all_of: [">= 800 * 1ms * value / previous.time_running", "<= 1200 * 1ms * value / previous.time_running"]
