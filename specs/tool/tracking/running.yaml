about: Tasks that ran before the recording began have their own names and mappings.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -p <main>,<child>
readers: { lines: $lines, top: $top }

setup:
  - map: { name: heap, size: 32K }
  - map: { <<: $code, name: text, file: old, offset: 12K, symbols: { before_fork: touch } }
  - map: { name: data, file: table, size: 8K, offset: 8K, symbols: { lower: 0, upper: 4K } }
  - fork:
      name: child
      steps:
        - rename: kid (1)
        - post: ready
        - await: childs_turn
        - touch: { region: heap+12K, size: 4K, in: text }
        - touch: { region: data, size: 4K }
  - map: { <<: $code, name: parents, at: text, file: new, symbols: { after_fork: touch } }
  - thread:
      name: worker
      steps:
        - rename: worker
        - post: ready
        - await: workers_turn
        - touch: { region: heap+4K, size: 4K, in: parents }
        - map: { <<: $code, name: workers, file: live, symbols: { while_recording: touch } }
  - await: ready
  - await: ready
  - rename: boss

workload:
  - touch: { region: heap, size: 4K, in: parents }
  - post: workers_turn
  - wait: worker
  - touch: { region: heap+8K, size: 4K, in: workers }
  - post: childs_turn
  - wait: child
  - touch: { region: data+4K, size: 4K }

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
