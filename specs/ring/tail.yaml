about: Moving the tail frees exactly the bytes that were read, wherever in the ring they lie.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id] # 56 bytes, so 73 of them leave one word free
    ring: { pages: 1, drain: manual }

workload:
  - map: { name: early, size: 30 pages }
  - map: { name: exact, size: 73 pages }
  - map: { name: excess, size: 74 pages }
  - touch: early
  - mark: unread
  - drain: faults
  - touch: exact
  - mark: full
  - drain: faults
  - touch: excess

expect:
  - { samples: { addr: exact }, count: 73, stride: { addr: 1 page } }
  - { samples: { addr: excess }, count: 73, last: { addr: excess+72 pages } }
  - { records: LOST, count: 0 }
  - { page: { at: unread }, is: { data_head: 30 * 56, data_tail: 0 } }
  - { page: { at: full }, is: { data_head: 103 * 56, data_tail: 30 * 56 } }
  - { page: { at: end }, is: { data_head: 176 * 56, data_tail: 103 * 56 } }
