about: Tasks that ran before the recording began have their own names and mappings.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -p <main>,<child>
readers: { lines: $lines, top: $top }

setup:
  - map: { name: heap, size: 8 pages }
  - map: { <<: $code, name: text, file: old, offset: 3 pages, symbols: { before_fork: touch } }
  - map: { name: data, file: table, size: 2 pages, offset: 2 pages, symbols: { lower: 0, upper: 1 page } }
  - fork:
      name: child
      steps:
        - rename: kid (1)
        - post: ready
        - await: childs_turn
        - touch: { region: heap+3 pages, size: 1 page, in: text }
        - touch: { region: data, size: 1 page }
  - map: { <<: $code, name: parents, at: text, file: new, symbols: { after_fork: touch } }
  - thread:
      name: worker
      steps:
        - rename: worker
        - post: ready
        - await: workers_turn
        - touch: { region: heap+1 page, size: 1 page, in: parents }
        - map: { <<: $code, name: workers, file: live, symbols: { while_recording: touch } }
  - await: ready
  - await: ready
  - rename: boss

workload:
  - touch: { region: heap, size: 1 page, in: parents }
  - post: workers_turn
  - wait: worker
  - touch: { region: heap+2 pages, size: 1 page, in: workers }
  - post: childs_turn
  - wait: child
  - touch: { region: data+1 page, size: 1 page }

expect:
  - printed: { by: lines, addr: [heap, data] }
    sequence:
      - { task: main, comm: boss, symbol: after_fork, dso: new }
      - { task: worker, comm: worker, symbol: after_fork, dso: new }
      - { task: main, comm: boss, symbol: while_recording, dso: live }
      - { task: child, comm: kid (1), symbol: before_fork, dso: old }
      - { task: child, comm: kid (1), symbol: touch, dso: workload, addr_symbol: lower, addr_file: table }
      - { task: main, comm: boss, symbol: touch, dso: workload, addr_symbol: upper, addr_file: table }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  - printed: { by: top, symbol: before_fork }
    is: { task: child, comm: kid (1), dso: old }
