about: --per-thread gives each thread a row with its name, its id and its own count.
use: shared.yaml
matrix: { format: $formats }

recorder: >-
  perf stat ${format.option} --per-thread -p <main>
  -e minor-faults/name=faults/u,{major-faults/name=major/u,page-faults/name=all/u}

setup:
  - $heap
  - thread: { name: busy, steps: [rename: a-1 b, post: ready, await: go, touch: { region: heap, size: 11 pages }] }
  - thread: { name: calm, steps: [rename: calm, post: ready, await: go, touch: { region: heap+16 pages, size: 3 pages }] }
  - repeat: { times: 2, steps: [await: ready] }
workload:
  - repeat: { times: 2, steps: [post: go] }
  - touch: { region: heap+32 pages, size: 5 pages }
  - wait: busy
  - wait: calm

expect:
  - printed: { by: recorder, event: [faults, all] }
    each: task
    groups: 3
    sequence: [event: faults, event: all]
  - printed: { task: busy, event: [faults, all] }
    all: { comm: a-1 b, value: 11 }
  - printed: { task: main, event: [faults, all] }
    all: { comm: main, value: 5 }
  - printed: { task: calm, event: [faults, all] }
    all: { comm: calm, value: 3 }
  - printed: { by: recorder, event: major }
    count: 3
    all: { value: 0 }
