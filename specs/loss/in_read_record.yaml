about: With PERF_FORMAT_LOST, a READ record has a lost count after the id.
since: "6.0"
keep_contexts: true

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, read: [id, lost], inherit: true, inherit_stat: true, target: { task: main, cpus: [0] } }

workload:
  - map: { name: heap, size: 12K }
  - thread: { name: child, steps: [touch: heap] }
  - wait: child

expect:
  - { records: READ, name: last_read, is: { task: child, read: { value: 3, id: faults, lost: 0 } } }

known_bug:
  link: https://git.kernel.org/torvalds/c/ef54c1a476ae
  on: { kernel: ">=5.10.36, <5.10.82 || >=5.11.20, <5.12 || >=5.12.3, <6.17.13 || >=6.18, <6.18.2" }
  expect:
    - { records: READ, count: 0 }
  replaces: last_read

snapshot: none
