about: Children write backward like their parent, so the newest records of all of them are kept.
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], inherit: true, ring: { pages: 1, overwrite: true } }

workload:
  - map: { name: heap, size: 140 pages }
  - touch: { region: heap, size: 100 pages }
  - $task:
      name: child
      steps:
        - touch: { region: heap+100 pages, size: 30 pages }
        - $task: { name: grandchild, steps: [touch: { region: heap+130 pages, size: 7 pages }] }
  - wait: child
  - touch: heap+137 pages

expect:
  - samples: faults
    stride: { addr: 1 page }
    sequence:
      - { task: main, times: 88 }
      - { task: child, times: 30 }
      - { task: grandchild, times: 7 }
      - { task: main, times: 3 }
