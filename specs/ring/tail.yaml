about: Moving the tail frees exactly the bytes that were read, wherever in the ring they lie.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id] # 56 bytes, so 73 of them leave one word free
    ring: { pages: 1, drain: manual }

workload:
  - map: { name: early, size: 120K }
  - map: { name: exact, size: 292K }
  - map: { name: excess, size: 296K }
  - touch: early
  - mark: unread
  - drain: faults
  - touch: exact
  - mark: full
  - drain: faults
  - touch: excess

expect:
  - { samples: { addr: exact }, count: 73, stride: { addr: 4K } }
  - { samples: { addr: excess }, count: 73, last: { addr: excess+288K } }
  - { records: LOST, count: 0 }
  - { page: { at: unread }, is: { data_head: 30 * 56, data_tail: 0 } }
  - { page: { at: full }, is: { data_head: 103 * 56, data_tail: 30 * 56 } }
  - { page: { at: end }, is: { data_head: 176 * 56, data_tail: 103 * 56 } }
