about: With wakeup_events of N, every Nth sample still wakes the reader after the ring has wrapped.

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id, period] # 64 bytes
    ring: { pages: 1, drain: manual, wakeup_events: 3 }

workload:
  - map: { name: cell, size: 1 page }
  - repeat:
      times: 3 pages / 4K
      steps:
        - repeat:
            times: 17
            steps:
              - store: { region: cell, times: 2 }
              - poll: { event: stores, name: early }
              - store: cell
              - poll: { event: stores, name: due }
        - drain: stores

expect:
  - { polls: due, count: 51 * 1 page / 4K, all: { in: true } }
  - { polls: { name: early, in: true }, count: 0..4 } # the default watermark, which is passed four times

snapshot: none
