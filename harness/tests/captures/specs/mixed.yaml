about: Events with different layouts and no ids, one of them with read values that do not say whose they are.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, tid, time, addr]
    track: [mmap, mmap2, mmap_data, comm]
  second:
    event: page-faults:u
    period: 2
    sample: [ip, tid, time, read, cpu]
    read: [total_time_enabled]

workload:
  - map: { name: heap, size: 32K }
  - touch: heap

expect:
  - samples: { event: faults, addr: heap }
    count: 8
  - samples: { event: second }
    count: 4

snapshot: none
