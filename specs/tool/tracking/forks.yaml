about: A child process starts with a copy of its parent's mappings, and threads share theirs.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines, top: $top }

workload:
  - map: { name: heap, size: 64K }
  - map: { <<: $code, name: text, file: old, symbols: { inherited: touch } }
  - map: { <<: $code, name: kept, file: same, symbols: { untouched: touch } }
  - map: { name: spare, size: 4K }
  - fork:
      name: child
      steps:
        - await: replaced
        - touch: { region: heap+4K, size: 4K, in: text }
        - map: { <<: $code, name: childs, at: text, file: young, symbols: { of_child: touch } }
        - map: { <<: $code, name: childs_kept, at: kept, file: other, symbols: { only_in_child: touch } }
        - touch: { region: heap+8K, size: 4K, in: childs }
        - fork:
            name: grandchild
            steps:
              - touch: { region: heap+12K, size: 4K, in: childs }
              - touch: { region: heap+16K, size: 4K, in: childs_kept }
  # This thread is older than the mappings in which it runs.
  - thread:
      name: worker
      steps:
        - await: alone
        - touch: { region: heap+28K, size: 4K, in: text }
        - map: { <<: $code, name: workers, at: spare, file: shared, symbols: { of_thread: touch } }
        - touch: { region: heap+32K, size: 4K, in: workers }
        - fork: { name: nephew, steps: [touch: { region: heap+36K, size: 4K, in: workers }] }
  - map: { <<: $code, name: parents, at: text, file: new, symbols: { of_parent: touch } }
  - touch: { region: heap, size: 4K, in: parents }
  - post: replaced
  - wait: child
  - touch: { region: heap+20K, size: 4K, in: parents }
  - touch: { region: heap+24K, size: 4K, in: kept }
  - post: alone
  - wait: worker
  # A mapping outlives the thread that made it.
  - touch: { region: heap+40K, size: 4K, in: workers }
  - fork: { name: late, steps: [touch: { region: heap+44K, size: 4K, in: parents }] }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 4K }
    sequence:
      - { task: main, symbol: of_parent, dso: new }
      - { task: child, symbol: inherited, dso: old }
      - { task: child, symbol: of_child, dso: young }
      - { task: grandchild, symbol: of_child, dso: young }
      - { task: grandchild, symbol: only_in_child, dso: other }
      - { task: main, symbol: of_parent, dso: new }
      - { task: main, symbol: untouched, dso: same }
      - { task: worker, symbol: of_parent, dso: new }
      - { task: worker, symbol: of_thread, dso: shared }
      - { task: nephew, symbol: of_thread, dso: shared }
      - { task: main, symbol: of_thread, dso: shared }
      - { task: late, symbol: of_parent, dso: new }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  - printed: { by: top, symbol: untouched }
    is: { task: main, dso: same, samples: 1 }
