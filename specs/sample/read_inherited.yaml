about: With inherit, a sample's read values are its own task's count, under the parent event's id.
since: "6.12"
keep_contexts: true

matrix:
  format:
    single: { read: [id], value: read.value, id: read.id }
    group: { read: [group, id], value: read.values.0.value, id: read.values.0.id }

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, read], read: [$format.read], inherit: true }

workload:
  - map: { name: heap, size: 6 pages }
  - touch: { region: heap, size: 3 pages }
  - thread: { name: child, steps: [touch: { region: heap+3 pages, size: 2 pages }] }
  - wait: child
  - touch: heap+5 pages

expect:
  - { samples: { task: main }, count: 4, first: { $format.value: 1 }, stride: { $format.value: 1 } }
  - { samples: { task: child }, count: 2, first: { $format.value: 1 }, stride: { $format.value: 1 } }
  - { samples: faults, all: { $format.id: faults } }
