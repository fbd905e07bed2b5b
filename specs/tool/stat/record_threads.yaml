about: perf stat report repeats an interval with its time, and with the name and the count of each thread.
use: shared.yaml

recorder: perf stat record -o perf.data -I 25000 --per-thread -e minor-faults/name=faults/u,major-faults:u -p <main>
readers:
  again: perf stat report

setup:
  - $heap
  - thread: { name: helper, steps: [rename: helper, post: ready, await: go, touch: { region: heap, size: 11 pages }] }
  - await: ready
workload:
  - post: go
  - touch: { region: heap+32 pages, size: 3 pages }
  - wait: helper

expect:
  - printed: { task: helper, event: faults }
    count: 2
    all: { comm: helper, value: 11 }
  - printed: { task: main, event: faults }
    count: 2
    all: { comm: main, value: 3 }
  - printed: { by: [recorder, again] }
    count: 8
    same: elapsed

known_bug: $unreadable_file
