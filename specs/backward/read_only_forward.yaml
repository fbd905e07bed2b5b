about: A forward ring buffer that is mapped read-only ignores its tail, and overwrites its oldest records.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { pages: 1, read_only: true, drain: manual } }

workload:
  - map: { name: early, size: 100 pages }
  - map: { name: late, size: 128 pages }
  - touch: early
  - drain: faults
  - touch: late

expect:
  - { samples: { addr: late }, count: 128, first: { addr: late+0 }, stride: { addr: 1 page } }
  - { page: faults, is: { data_head: 228 * 32, data_tail: 0 } }
