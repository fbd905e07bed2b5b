about: Without a watermark, the reader is woken each time the data passes another half of the ring buffer's size.
links:
  - https://git.kernel.org/torvalds/c/8904b18046c2

matrix:
  ring:
    one_page: { pages: 1, quiet: 1 page / 128 - 1, wakeup: {} }
    four_pages: { pages: 4, quiet: 4 pages / 128 - 1, wakeup: {} }
    watermark_0: { pages: 2, quiet: 2 pages / 128 - 1, wakeup: { watermark: 0 } }
    distant_wakeup_events: { pages: 1, quiet: 1 page / 128 - 1, wakeup: { wakeup_events: 10000 } }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id, period] # 64 bytes
    ring: { <<: $ring.wakeup, pages: $ring.pages, drain: manual }

workload:
  - map: { name: cell, size: 1 page }
  - store: cell
  - repeat:
      times: 3
      steps:
        - store: { region: cell, times: $ring.quiet }
        - poll: { event: stores, name: half }
        - store: cell
        - poll: { event: stores, name: over_half }
        - drain: stores

expect:
  - polls: stores
    count: 6
    cycle: [{ name: half, revents: 0 }, { name: over_half, in: true }]

snapshot: none
