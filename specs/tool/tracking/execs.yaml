about: After an exec, a task's samples have its new name and its new mappings, and no other task's change.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: $lines
  top: $top
  tasks: perf script -F comm,pid,tid,misc --show-task-events

workload:
  - map: { name: heap, size: 4 pages }
  - map: { <<: $code, name: text, file: old, symbols: { before_exec: touch } }
  - fork:
      name: child
      steps:
        - touch: { region: heap, size: 1 page, in: text }
        - exec: second
        - map: { name: childs_heap, at: heap+1 page, size: 1 page }
        - map: { <<: $code, name: childs, at: text, file: young, symbols: { in_child: touch } }
        - touch: { region: childs_heap, in: childs }
  - wait: child
  - touch: { region: heap+2 pages, size: 1 page, in: text }
  - rename: renamed
  - exec: third
  - map: { name: new_heap, at: heap+3 pages, size: 3 pages }
  - map: { <<: $code, name: new_text, at: text, file: new, symbols: { after_exec: touch } }
  - touch: { region: new_heap, size: 1 page, in: new_text }
  - thread: { name: worker, steps: [touch: { region: new_heap+1 page, size: 1 page, in: new_text }] }
  - wait: worker
  # The workload's own code is at a new address as well.
  - touch: { region: new_heap+2 pages, size: 1 page }

expect:
  - printed: { by: lines, addr: [heap, new_heap] }
    stride: { addr: 1 page }
    sequence:
      - { task: child, comm: main, symbol: before_exec, dso: old }
      - { task: child, comm: second, symbol: in_child, dso: young }
      - { task: main, comm: main, symbol: before_exec, dso: old }
      - { task: main, comm: third, symbol: after_exec, dso: new }
      - { task: worker, comm: third, symbol: after_exec, dso: new }
      - { task: main, comm: third, symbol: touch, dso: workload }
  - printed: { by: tasks, type: COMM, comm: [second, renamed, third] }
    sequence:
      - { task: child, comm: second, misc: E, line: "*COMM exec: second:*" }
      - { task: main, comm: renamed, misc: { not: E }, line: "*COMM: renamed:*" }
      - { task: main, comm: third, misc: E, line: "*COMM exec: third:*" }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  - printed: { by: top, symbol: after_exec }
    all: { comm: third, dso: new, samples: 1 }
    count: 2
