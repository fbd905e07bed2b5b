about: With a watermark of N, the reader is woken each time the data passes another N bytes, also after the ring buffer has wrapped.

matrix:
  direction: { forward: false, backward: true }
  watermark: { 64: { bytes: 64, quiet: 3, times: 40 }, 3008: { bytes: 3008, quiet: 187, times: 1 } }

events:
  stores:
    event: mem:cell/8:w:u
    period: 1
    sample: [addr] # 16 bytes
    ring: { pages: 1, drain: manual, watermark: $watermark.bytes, overwrite: $direction }

workload:
  - map: { name: cell, size: 1 page }
  - store: cell
  - repeat:
      times: 3
      steps:
        - repeat:
            times: $watermark.times
            steps:
              - store: { region: cell, times: $watermark.quiet }
              - poll: { event: stores, name: reached }
              - store: cell
              - poll: { event: stores, name: exceeded }
        - drain: stores

expect:
  - polls: stores
    count: 6 * $watermark.times
    cycle: [{ name: reached, revents: 0 }, { name: exceeded, in: true }]
