about: A forward ring buffer that is mapped read-only ignores its tail, and overwrites its oldest records.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { size: 64K, read_only: true, drain: manual } }

workload:
  - map: { name: early, size: 1600 pages }
  - map: { name: late, size: 2048 pages }
  - touch: early
  - drain: faults
  - touch: late

expect:
  - { samples: { addr: late }, count: 2048, first: { addr: late+0 }, stride: { addr: 1 page } }
  - { page: faults, is: { data_head: 3648 * 32, data_tail: 0 } }
