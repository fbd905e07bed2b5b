about: Loss counts dropped samples, not the events that they stand for.
since: "6.0"

events:
  stores: { event: mem:cell/8:w:u, period: 3, sample: [ip, tid, addr], read: [lost], ring: { pages: 1, drain: manual } }

workload:
  - map: { name: cell, size: 1 page }
  - store: { region: cell, times: 396 } # 132 samples, of which 127 fit
  - drain: stores
  - store: { region: cell, times: 3 }

expect:
  - { records: LOST, is: { lost: 5 } }
  - { counter: stores, is: { value: 399, lost: 5 } }
