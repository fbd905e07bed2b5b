about: With wakeup_events of N, every Nth sample wakes the reader once.

matrix:
  every:
    2: { n: 2, quiet: 1, overwrite: false }
    7: { n: 7, quiet: 6, overwrite: false }
    3_backward: { n: 3, quiet: 2, overwrite: true }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [ip, tid, addr]
    ring: { pages: 4, drain: manual, wakeup_events: $every.n, overwrite: $every.overwrite }

workload:
  - map: { name: cell, size: 1 page }
  - repeat:
      times: 5
      steps:
        - store: { region: cell, times: $every.quiet }
        - poll: { event: stores, name: early }
        - store: cell
        - poll: { event: stores, name: due }
        - poll: { event: stores, name: again }

expect:
  - polls: stores
    count: 15
    cycle: [{ name: early, revents: 0 }, { name: due, in: true, hup: false, err: false }, { name: again, revents: 0 }]
