about: Moving the tail frees exactly the bytes that were read, wherever in the ring they lie.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [identifier, ip, tid, addr, id, stream_id] # 56 bytes, so 1170 of them leave two words free
    ring: { size: 64K, drain: manual }

workload:
  - map: { name: early, size: 500 pages }
  - map: { name: exact, size: 1170 pages }
  - map: { name: excess, size: 1171 pages }
  - touch: early
  - mark: unread
  - drain: faults
  - touch: exact
  - mark: full
  - drain: faults
  - touch: excess

expect:
  - { samples: { addr: exact }, count: 1170, stride: { addr: 1 page } }
  - { samples: { addr: excess }, count: 1170, last: { addr: excess+1169 pages } }
  - { records: LOST, count: 0 }
  - { page: { at: unread }, is: { data_head: 500 * 56, data_tail: 0 } }
  - { page: { at: full }, is: { data_head: 1670 * 56, data_tail: 500 * 56 } }
  - { page: { at: end }, is: { data_head: 2840 * 56, data_tail: 1670 * 56 } }
