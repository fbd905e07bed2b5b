about: A sample has the name that its own thread had at that time, and a new task starts with its creator's name.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: $lines
  top: $top
  names: perf report -n --sort comm,symbol --symbols touch
  chosen: perf script -F comm,tid,addr --comms second,cousin
  chosen_top: perf report -n --sort comm,symbol --comms second,cousin
  tasks: perf script -F comm,pid,tid,addr --show-task-events

workload:
  - map: { name: heap, size: 32 pages }
  - touch: { region: heap, size: 1 page }
  - rename: first
  - touch: { region: heap+1 page, size: 2 pages }
  - thread:
      name: worker
      steps:
        - await: renamed
        - touch: { region: heap+4 pages, size: 1 page }
        - rename: a b:c
        - touch: { region: heap+5 pages, size: 3 pages }
        # These two get the name of this thread, and not that of its process.
        - thread: { name: helper, steps: [touch: { region: heap+8 pages, size: 1 page }] }
        - wait: helper
        - fork: { name: nephew, steps: [touch: { region: heap+9 pages, size: 1 page }] }
  - fork:
      name: child
      steps:
        - await: finished
        - touch: { region: heap+11 pages, size: 1 page }
        - rename: cousin
        - touch: { region: heap+12 pages, size: 6 pages }
  - rename: second
  - touch: { region: heap+3 pages, size: 1 page }
  - post: renamed
  - wait: worker
  - touch: { region: heap+10 pages, size: 1 page }
  - post: finished
  - wait: child
  - touch: { region: heap+18 pages, size: 1 page }
  # A name can come back.
  - rename: first
  - touch: { region: heap+19 pages, size: 3 pages }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 1 page }
    sequence:
      - { task: main, comm: main }
      - { task: main, comm: first, times: 2 }
      - { task: main, comm: second }
      - { task: worker, comm: first }
      - { task: worker, comm: "a b:c", times: 3 }
      - { task: helper, comm: "a b:c" }
      - { task: nephew, comm: "a b:c" }
      - { task: main, comm: second }
      - { task: child, comm: first }
      - { task: child, comm: cousin, times: 6 }
      - { task: main, comm: second }
      - { task: main, comm: first, times: 3 }
  - printed: names
    sequence:
      - { comm: first, samples: 7 }
      - { comm: cousin, samples: 6 }
      - { comm: "a b:c", samples: 5 }
      - { comm: second, samples: 3 }
      - { comm: main, samples: 1 }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  - { printed: { by: tasks, type: SAMPLE }, agrees: true }
  - { printed: chosen, agrees: { comm: [second, cousin] } }
  - { printed: chosen_top, agrees: { comm: [second, cousin] } }
