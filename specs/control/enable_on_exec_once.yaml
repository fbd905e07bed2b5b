about: enable_on_exec acts at the first exec only, and in time for that exec's COMM record.

events:
  names: { event: dummy:u, track: [comm], start: disabled, enable_on_exec: true }
  already_on: { event: dummy:u, track: [comm], enable_on_exec: true }

workload:
  - rename: early
  - exec: first
  - disable: names
  - disable: already_on
  - exec: second
  - rename: late

expect:
  - records: names
    is: { type: COMM, comm: first }
  - records: already_on
    sequence: [{ comm: early }, { comm: first }]
