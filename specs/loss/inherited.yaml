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
    ring: { size: 64K, drain: manual }

workload:
  - map: { name: heap, size: 2055 pages }
  - touch: { region: heap, size: 2049 pages } # 2047 samples fit in the ring
  - $task: { name: child, steps: [touch: heap+2050 pages, post: lost, await: drained, store: heap+2049 pages] }
  - await: lost
  - read: { event: faults, name: alive }
  - drain: faults
  - post: drained
  - wait: child

expect:
  - { reads: alive, is: { value: 2054, lost: 7 } }
  - { records: LOST, is: { id: faults, lost: 7, sample_id: { tid: child, id: faults } } }
  - { counter: faults, is: { value: 2055, lost: 7 } }
