about: A read-only ring, whose tail never moves, wakes its reader once for each watermark and not at every record after the first.
links:
  - https://git.kernel.org/torvalds/c/adb8e118f288

matrix:
  watermark: { own: { ring: { watermark: 512 }, quiet: 7 }, default: { ring: {}, quiet: 1 page / 128 - 1 } }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id, period] # 64 bytes
    ring: { <<: $watermark.ring, pages: 1, drain: manual, read_only: true }
    may_lose: true

workload:
  - map: { name: cell, size: 1 page }
  - store: cell
  - repeat:
      times: 10
      steps:
        - store: { region: cell, times: $watermark.quiet }
        - poll: { event: stores, name: reached }
        - store: cell
        - poll: { event: stores, name: exceeded }

expect:
  - polls: stores
    count: 20
    cycle: [{ name: reached, revents: 0 }, { name: exceeded, in: true }]

snapshot: none
