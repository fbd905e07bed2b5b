about: A paused ring stays paused when another event is redirected to it.

events:
  owner: { event: dummy:u, sample: [identifier], overwrite: true }
  guest: { event: minor-faults:u, period: 1, sample: [identifier, addr], write_backward: true, ring: none }

workload:
  - map: { name: heap, size: 3 pages }
  - pause: owner
  - redirect: { event: guest, to: owner }
  - touch: heap+1 page
  - resume: owner
  - store: heap

expect:
  - { samples: guest, is: { addr: heap+0 } }
  - { records: LOST, is: { lost: 2 } }

snapshot: none
