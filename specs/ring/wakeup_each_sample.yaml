about: With wakeup_events of 1, every sample wakes the reader, also after the ring has wrapped.

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id, period]
    ring: { pages: 1, drain: manual, wakeup_events: 1 }

workload:
  - map: { name: cell, size: 1 page }
  - repeat:
      times: 3
      steps:
        - repeat: { times: 50, steps: [store: cell, poll: { event: stores, name: due }, poll: { event: stores, name: again }] }
        - drain: stores

expect:
  - polls: stores
    count: 300
    cycle: [{ name: due, in: true }, { name: again, revents: 0 }]
