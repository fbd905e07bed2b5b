about: Loss counts dropped samples, not the events that they stand for.
since: "6.0"

events:
  stores: { event: mem:cell/8:w:u, period: 3, sample: [ip, tid, addr], read: [lost], ring: { size: 64K, drain: manual } }

workload:
  - map: { name: cell, size: 1 page }
  - store: { region: cell, times: 6156 } # 2052 samples, of which 2047 fit
  - drain: stores
  - store: { region: cell, times: 3 }

expect:
  - { records: LOST, is: { lost: 5 } }
  - { counter: stores, is: { value: 6159, lost: 5 } }
