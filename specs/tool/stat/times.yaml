about: The clocks and the times at the end are in their stated units, and fit the time that the workload spun and slept.

recorder: perf stat -e task-clock/name=task/u,cpu-clock:u -- <workload>

workload:
  - spin: { for: 40ms }
  - sleep: 40ms

expect:
  - printed: { by: recorder, event: time elapsed }
    name: wall
    is: { value: 40ms..30s }
  - printed: { by: recorder, event: [task, "cpu-clock*"] }
    count: 2
    all: { value: { all_of: [">= 20ms", "<= wall.first.value"] } }
  # Newer versions print this metric only for their default events.
  - printed: { by: recorder, event: task }
    is:
      metric:
        any_of:
          - absent
          - all_of: [">= 990 * value / wall.first.value - 1", "<= 1010 * value / wall.first.value + 1"]
  - printed: { by: recorder, event: [user, sys] }
    count: 2
    sum: { value: { all_of: [">= 20ms", "<= wall.first.value"] } }
