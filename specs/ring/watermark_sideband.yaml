about: Sideband records count towards a watermark.

events:
  side: { event: dummy:u, track: [comm], ring: { pages: 1, drain: manual, watermark: 48 } }

workload:
  - rename: one # 24 bytes
  - rename: two
  - poll: { event: side, name: reached }
  - rename: three
  - poll: { event: side, name: exceeded }

expect:
  - polls: side
    sequence: [{ in: false }, { in: true }]
