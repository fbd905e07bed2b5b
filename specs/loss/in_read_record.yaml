about: With PERF_FORMAT_LOST, a READ record has a lost count after the id.
since: "6.0"
keep_contexts: true

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, read: [id, lost], inherit: true, inherit_stat: true, target: { task: main, cpus: [0] } }

workload:
  - map: { name: heap, size: 3 pages }
  - thread: { name: child, steps: [touch: heap] }
  - wait: child

expect:
  - { records: READ, name: last_read, is: { task: child, read: { value: 3, id: faults, lost: 0 } } }

known_bug:
  bug: no-read-record-at-exit
  expect:
    - { records: READ, count: 0 }
  replaces: last_read

snapshot: none
