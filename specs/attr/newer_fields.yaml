about: A software event takes the attr's newer fields, and counts as before.

matrix:
  field:
    config3: { keys: { config3: 1 }, since: "6.3" }
    config4: { keys: { config4: 1 }, since: "6.19" }
    defer_callchain: { keys: { defer_callchain: true }, since: "6.19" }
    defer_output: { keys: { defer_output: true }, since: "6.19" }
since: $field.since

events:
  faults: { <<: $field.keys, event: minor-faults:u }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - { counter: faults, is: { value: 3 } }
