about: A child process starts with a copy of its parent's mappings, and threads share theirs.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines, top: $top }

workload:
  - map: { name: heap, size: 16 pages }
  - map: { <<: $code, name: text, file: old, symbols: { inherited: touch } }
  - map: { <<: $code, name: kept, file: same, symbols: { untouched: touch } }
  - map: { name: spare, size: 1 page }
  - fork:
      name: child
      steps:
        - await: replaced
        - touch: { region: heap+1 page, size: 1 page, in: text }
        - map: { <<: $code, name: childs, at: text, file: young, symbols: { of_child: touch } }
        - map: { <<: $code, name: childs_kept, at: kept, file: other, symbols: { only_in_child: touch } }
        - touch: { region: heap+2 pages, size: 1 page, in: childs }
        - fork:
            name: grandchild
            steps:
              - touch: { region: heap+3 pages, size: 1 page, in: childs }
              - touch: { region: heap+4 pages, size: 1 page, in: childs_kept }
  # This thread is older than the mappings in which it runs.
  - thread:
      name: worker
      steps:
        - await: alone
        - touch: { region: heap+7 pages, size: 1 page, in: text }
        - map: { <<: $code, name: workers, at: spare, file: shared, symbols: { of_thread: touch } }
        - touch: { region: heap+8 pages, size: 1 page, in: workers }
        - fork: { name: nephew, steps: [touch: { region: heap+9 pages, size: 1 page, in: workers }] }
  - map: { <<: $code, name: parents, at: text, file: new, symbols: { of_parent: touch } }
  - touch: { region: heap, size: 1 page, in: parents }
  - post: replaced
  - wait: child
  - touch: { region: heap+5 pages, size: 1 page, in: parents }
  - touch: { region: heap+6 pages, size: 1 page, in: kept }
  - post: alone
  - wait: worker
  # A mapping outlives the thread that made it.
  - touch: { region: heap+10 pages, size: 1 page, in: workers }
  - fork: { name: late, steps: [touch: { region: heap+11 pages, size: 1 page, in: parents }] }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 1 page }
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
