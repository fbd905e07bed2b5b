about: Children write backward like their parent, so the newest records of all of them are kept.
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], inherit: true, ring: { pages: 1, overwrite: true } }

workload:
  - map: { name: heap, size: 560K }
  - touch: { region: heap, size: 400K }
  - $task:
      name: child
      steps:
        - touch: { region: heap+400K, size: 120K }
        - $task: { name: grandchild, steps: [touch: { region: heap+520K, size: 28K }] }
  - wait: child
  - touch: heap+548K

expect:
  - samples: faults
    stride: { addr: 4K }
    sequence:
      - { task: main, times: 88 }
      - { task: child, times: 30 }
      - { task: grandchild, times: 7 }
      - { task: main, times: 3 }
