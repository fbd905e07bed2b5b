about: In a shared ring buffer, one LOST record reports all losses under the id of the next event to write, and each event also counts its own.
since: "6.0"

matrix:
  next: { owner: { event: owner, function: alpha }, guest: { event: guest, function: beta } }

definitions:
  - &calls { period: 1, sample: [identifier, ip, period], read: [lost], sample_id_all: true }

events:
  owner: { <<: *calls, event: mem:alpha:x:u, ring: { size: 64K, drain: manual } }
  guest: { <<: *calls, event: mem:beta:x:u, ring: { with: owner } }

workload:
  - call: { function: alpha, times: 2050 } # 2047 samples fit in the ring
  - call: { function: beta, times: 5 }
  - drain: owner
  - call: $next.function

expect:
  - { records: LOST, is: { id: $next.event, lost: 8, sample_id.identifier: $next.event } }
  - { counter: owner, is: { lost: 3 } }
  - { counter: guest, is: { lost: 5 } }
