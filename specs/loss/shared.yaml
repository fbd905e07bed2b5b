about: In a shared ring, one LOST record sums all losses under the id of the next writer, while each event counts its own.
since: "6.0"

matrix:
  next: { owner: { event: owner, place: cell+0 }, guest: { event: guest, place: cell+8 } }

definitions:
  - &stores { period: 1, sample: [identifier, ip, addr], read: [lost], sample_id_all: true }

events:
  owner: { <<: *stores, event: mem:cell/8:w:u, ring: { pages: 1, drain: manual } }
  guest: { <<: *stores, event: mem:cell+8/8:w:u, ring: { with: owner } }

workload:
  - map: { name: cell, size: 4K }
  - store: { region: cell, times: 130 } # 127 fit
  - store: { region: cell+8, times: 5 }
  - drain: owner
  - store: $next.place

expect:
  - { records: LOST, is: { id: $next.event, lost: 8, sample_id.identifier: $next.event } }
  - { counter: owner, is: { lost: 3 } }
  - { counter: guest, is: { lost: 5 } }
