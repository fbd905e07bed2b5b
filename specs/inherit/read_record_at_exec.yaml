about: A child whose event is removed at exec leaves a READ record, if the event asks for per-task counts.
since: "5.13"
keep_contexts: true

definitions:
  - &removed { event: minor-faults:u, inherit: true, remove_on_exec: true, target: { task: main, cpus: [0] } }

events:
  faults:
    <<: *removed
    inherit_stat: true
    read: [time_enabled, time_running, id]
    sample: [tid, time, id, cpu]
    clockid: monotonic
    sample_id_all: true
  unasked: { <<: *removed, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 6 pages }
  - store: heap
  - fork: { name: first, steps: [touch: { region: heap+1 page, size: 2 pages }, exec: one] }
  - wait: first
  - fork: { name: second, steps: [touch: heap+3 pages, migrate: 1, spin: { for: 1ms }, migrate: 0, exec: two] }

expect:
  - records: READ
    sequence: [{ task: first, read.value: 2 }, { task: second, read.value: 3 }]
    all: { event: faults, read.id: faults, read.time_running: "> 0" }
    last: { read.time_enabled: ">= read.time_running + 750us" }

snapshot: { records: READ }
