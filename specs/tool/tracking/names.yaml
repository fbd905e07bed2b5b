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
  - map: { name: heap, size: 128K }
  - touch: { region: heap, size: 4K }
  - rename: first
  - touch: { region: heap+4K, size: 8K }
  - thread:
      name: worker
      steps:
        - await: renamed
        - touch: { region: heap+16K, size: 4K }
        - rename: a b:c
        - touch: { region: heap+20K, size: 12K }
        # These two get the name of this thread, and not that of its process.
        - thread: { name: helper, steps: [touch: { region: heap+32K, size: 4K }] }
        - wait: helper
        - fork: { name: nephew, steps: [touch: { region: heap+36K, size: 4K }] }
  - fork:
      name: child
      steps:
        - await: finished
        - touch: { region: heap+44K, size: 4K }
        - rename: cousin
        - touch: { region: heap+48K, size: 24K }
  - rename: second
  - touch: { region: heap+12K, size: 4K }
  - post: renamed
  - wait: worker
  - touch: { region: heap+40K, size: 4K }
  - post: finished
  - wait: child
  - touch: { region: heap+72K, size: 4K }
  # A name can come back.
  - rename: first
  - touch: { region: heap+76K, size: 12K }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 4K }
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
