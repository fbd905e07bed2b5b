about: perf stat report prints each interval with just its own count.
use: shared.yaml

recorder: perf stat record -o - -I 40 --control fifo:<control> -e minor-faults/name=faults/u -p <main>
readers:
  again: perf stat report -i -

setup: [$heap]
workload:
  - touch: { region: heap, size: 3 pages }
  - $boundary
  - touch: { region: heap+16 pages, size: 5 pages }
  - $second_boundary

# An interval in which the task never ran has the status `not counted`.
expect:
  - printed: { by: again, status: absent }
    sum: { value: 8 }

known_bug:
  bug: perf-stat-report-intervals-accumulate
  expect:
    - printed: { by: again, status: absent }
      sum: { value: ">= 11" }
      last: { value: 8 }
