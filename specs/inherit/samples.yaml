about: Each descendant's samples reach the parent's ring, under the parent's id and at the parent's period.
keep_contexts: true # parent and child must not swap their progress towards a sample

events:
  faults: { event: minor-faults:u, inherit: true, period: 3, sample: [tid, time, addr, id] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 14 pages }
  - touch: { region: heap, size: 2 pages }
  - fork: { name: child, steps: [touch: { region: heap+2 pages, size: 7 pages }] }
  - wait: child
  - thread: { name: worker, steps: [touch: { region: heap+9 pages, size: 4 pages }] }
  - wait: worker
  - store: heap+13 pages

expect:
  - samples: faults
    all: { id: faults }
    sequence:
      - { task: child, addr: heap+4 pages }
      - { task: child, addr: heap+7 pages }
      - { task: worker, addr: heap+11 pages }
      - { task: main, addr: heap+13 pages }

snapshot: transcript
