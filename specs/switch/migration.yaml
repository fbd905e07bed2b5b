about: A migrating task is switched out on the old CPU and in on the new one, and an event bound to either CPU sees only that CPU's record.

definitions: [&tracker { event: dummy:u, track: [context_switch], sample: [tid, cpu], sample_id_all: true }]

events:
  anywhere: *tracker
  old: { <<: *tracker, target: { task: main, cpus: [0] } }
  new: { <<: *tracker, target: { task: main, cpus: [1] } }

setup:
  - migrate: 0

workload:
  - migrate: 1

expect:
  - records: { event: [anywhere, old], cpu: 0 }
    each: event
    groups: 2
    last: { switch_out: true, task: main }
  - records: { event: [anywhere, new], cpu: 1 }
    each: event
    groups: 2
    first: { switch_out: false, task: main }
  - { records: old, all: { cpu: 0 } }
  - { records: new, all: { cpu: 1 } }
