about: Children write backward like their parent, so the newest records of all of them are kept.
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], inherit: true, ring: { size: 64K, overwrite: true } }

workload:
  - map: { name: heap, size: 2060 pages }
  - touch: { region: heap, size: 2020 pages }
  - $task:
      name: child
      steps:
        - touch: { region: heap+2020 pages, size: 30 pages }
        - $task: { name: grandchild, steps: [touch: { region: heap+2050 pages, size: 7 pages }] }
  - wait: child
  - touch: heap+2057 pages

expect:
  - samples: faults
    stride: { addr: 1 page }
    sequence:
      - { task: main, times: 2008 }
      - { task: child, times: 30 }
      - { task: grandchild, times: 7 }
      - { task: main, times: 3 }
