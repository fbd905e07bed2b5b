about: The samples of all events in a ring count towards one wakeup, which either descriptor consumes.

events:
  owner: { event: mem:alpha:x:u, period: 1, sample: [identifier], ring: { pages: 1, drain: manual, wakeup_events: 3 } }
  guest: { event: mem:beta:x:u, period: 1, sample: [identifier], wakeup_events: 3, ring: { with: owner } }

workload:
  - call: alpha
  - call: beta
  - poll: { event: owner, name: two }
  - call: beta
  - poll: { event: owner, name: three }
  - poll: { event: guest, name: consumed }
  - call: { function: alpha, times: 3 }
  - poll: { event: guest, name: six }

expect:
  - polls: {}
    sequence: [{ in: false }, { in: true }, { in: false }, { in: true }]
