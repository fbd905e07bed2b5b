about: Closing one event of a shared ring buffer leaves the ring buffer working for the others.

events:
  owner: { event: page-faults:u, period: 1, sample: [identifier, addr] }
  guest: { event: minor-faults:u, period: 1, sample: [identifier, addr], ring: { with: owner } }

workload:
  - map: { name: heap, size: 2 pages }
  - store: heap
  - close: guest
  - store: heap+1 page

expect:
  - samples: {}
    order: arrival
    sequence: [{ event: owner, addr: heap+0 }, { event: guest, addr: heap+0 }, { event: owner, addr: heap+1 page }]
