about: With FD_OUTPUT, an event writes to the ring of the descriptor it is given.

events:
  leader: { event: dummy:u, period: 1, sample: [addr] }
  joined: { event: minor-faults:u, group: leader, flags: [fd_output], period: 1, sample: [addr], ring: none }
  apart: { event: page-faults:u, group: leader, flags: [fd_output, fd_no_group], period: 2, sample: [addr], ring: none }
  unflagged: { event: minor-faults:u, group: leader, period: 1, sample: [addr], ring: none }

workload:
  - map: { name: heap, size: 16K }
  - touch: heap

expect:
  - samples: {}
    sequence: [{ addr: heap+0 }, { addr: heap+4K, times: 2 }, { addr: heap+8K }, { addr: heap+12K, times: 2 }]

snapshot: none
