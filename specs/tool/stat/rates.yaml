about: A rate is the row's own count over the CPU time of the same thread in the same interval.
use: shared.yaml
requires: [breakpoints]
matrix:
  mode:
    threads: { options: "-j --per-thread" }
    intervals: { options: "-x, -I 40" }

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
  # A counter of a task runs for as long as the task's clock.
  # The unit is /sec or K/sec, and newer versions print no rate.
  - printed: { event: "mem:*", value: "> 0" }
    sum: { value: 3 }
    all:
      metric:
        any_of:
          - absent
          - all_of: [">= 800 * 1s * value / time_running", "<= 1200 * 1s * value / time_running"]
          - all_of: [">= 800 * 1ms * value / time_running", "<= 1200 * 1ms * value / time_running"]
