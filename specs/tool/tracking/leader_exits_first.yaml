about: A thread keeps its name and its process's mappings after the first thread of that process has exited.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: $lines
  top: $top
  tasks: perf script -F comm,pid,tid,addr --show-task-events

workload:
  - map: { name: heap, size: 8 pages }
  - map: { <<: $code, name: text, file: old, symbols: { early: touch } }
  - fork:
      name: leader
      steps:
        - rename: boss
        - thread:
            name: orphan
            steps:
              - rename: orphan
              - await: leaving
              - settle: leader
              - touch: { region: heap+1 page, size: 1 page, in: text }
              - map: { <<: $code, name: late_text, file: new, symbols: { late: touch } }
              - touch: { region: heap+2 pages, size: 1 page, in: late_text }
              - touch: { region: heap+3 pages, size: 1 page }
        - touch: { region: heap, size: 1 page, in: text }
        - post: leaving
        - syscall: { call: exit, args: [0] }
  - wait: leader
  - touch: { region: heap+4 pages, size: 1 page, in: text }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 1 page }
    sequence:
      - { task: leader, comm: boss, symbol: early, dso: old }
      - { task: orphan, comm: orphan, symbol: early, dso: old }
      - { task: orphan, comm: orphan, symbol: late, dso: new }
      - { task: orphan, comm: orphan, symbol: touch, dso: workload }
      - { task: main, comm: main, symbol: early, dso: old }
  - printed: { by: tasks, type: EXIT }
    sequence: [{ task: leader, comm: boss }, { task: orphan, comm: orphan }, { task: main, comm: main }]
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
