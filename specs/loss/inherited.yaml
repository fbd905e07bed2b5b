about: What a child loses is reported under its parent's id, and counted once, before and after the child exits.
since: "6.0"
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [tid, addr, id]
    read: [lost]
    sample_id_all: true
    inherit: true
    target: { task: main, cpus: [0] }
    ring: { pages: 1, drain: manual }

workload:
  - map: { name: heap, size: 135 pages }
  - touch: { region: heap, size: 129 pages } # 127 samples fit in the ring
  - $task: { name: child, steps: [touch: heap+130 pages, post: lost, await: drained, store: heap+129 pages] }
  - await: lost
  - read: { event: faults, name: alive }
  - drain: faults
  - post: drained
  - wait: child

expect:
  - { reads: alive, is: { value: 134, lost: 7 } }
  - { records: LOST, is: { id: faults, lost: 7, sample_id: { tid: child, id: faults } } }
  - { counter: faults, is: { value: 135, lost: 7 } }
