about: Each descendant's samples reach the parent's ring, under the parent's id and at the parent's period.
keep_contexts: true # parent and child must not swap their progress towards a sample

events:
  faults: { event: minor-faults:u, inherit: true, period: 3, sample: [tid, time, addr, id] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 56K }
  - touch: { region: heap, size: 8K }
  - fork: { name: child, steps: [touch: { region: heap+8K, size: 28K }] }
  - wait: child
  - thread: { name: worker, steps: [touch: { region: heap+36K, size: 16K }] }
  - wait: worker
  - store: heap+52K

expect:
  - samples: faults
    all: { id: faults }
    sequence:
      - { task: child, addr: heap+16K }
      - { task: child, addr: heap+28K }
      - { task: worker, addr: heap+44K }
      - { task: main, addr: heap+52K }

snapshot: transcript
