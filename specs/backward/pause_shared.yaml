about: Pausing through any event of a ring pauses it for all of them, and leaves other rings alone.

events:
  owner: { event: page-faults:u, period: 1, sample: [identifier, addr], overwrite: true }
  guest: { event: minor-faults:u, period: 1, sample: [identifier, addr], write_backward: true, ring: { with: owner } }
  apart: { event: mem:heap/1:w:u, period: 1, sample: [addr], overwrite: true }

workload:
  - map: { name: heap, size: 2 pages }
  - pause: guest
  - store: heap
  - resume: owner
  - store: heap+1 page

expect:
  - { samples: owner, is: { addr: heap+1 page } }
  - { samples: guest, is: { addr: heap+1 page } }
  - { samples: apart, is: { addr: heap+0 } }
  - { records: LOST, is: { id: owner, lost: 2 } }
