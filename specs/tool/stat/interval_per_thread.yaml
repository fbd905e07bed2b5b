about: With --per-thread, each interval and the summary have each thread's own count.
use: shared.yaml

recorder: perf stat -x, -I 40 --control fifo:<control> --summary --per-thread -e minor-faults/name=faults/u -p <main>

setup: $two_threads
workload: $two_rounds

expect:
  - printed: { task: helper, elapsed: present, value: "> 0" }
    all: { value: "<= 11" }
    sum: { value: 12 }
  - printed: { task: main, elapsed: present, value: "> 0" }
    all: { value: "<= 5" }
    sum: { value: 8 }
  - printed: { task: helper, elapsed: absent }
    is: { value: 12 }
  - printed: { task: main, elapsed: absent }
    is: { value: 8 }
