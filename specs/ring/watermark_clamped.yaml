about: A watermark beyond the ring's size counts as that size.

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [ip, tid, addr] # 32 bytes
    ring: { size: 64K, drain: manual, watermark: 1M }

workload:
  - map: { name: cell, size: 1 page }
  - store: { region: cell, times: 100 }
  - drain: stores
  - store: { region: cell, times: 1948 }
  - poll: { event: stores, name: reached }
  - store: cell
  - poll: { event: stores, name: exceeded }

expect:
  - polls: stores
    sequence: [{ in: false }, { in: true }]
