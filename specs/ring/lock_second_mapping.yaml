about: A second mapping of a ring is charged to no limit, so that unmapping both gives everything back.
sysctl: { perf_event_mlock_kb: 1 page / 1K } # a page for each CPU

events:
  bare: { event: dummy:u, ring: none }

workload:
  - syscall: { call: setrlimit, args: [8, { words: [256 pages, 256 pages] }] } # RLIMIT_MEMLOCK, one page short of the ring
  - drop_privilege
  - map: { name: first, event: bare, size: 257 pages }
  - map: { name: second, event: bare, size: 257 pages }
  - unmap: second
  - unmap: first
  - map_ring: { event: bare, pages: 257 }
  - poll: bare

expect:
  - { polls: bare, is: { hup: true } }

known_bug:
  bug: second-mapping-leaks-allowance
  step: map_ring
  errno: EPERM

snapshot: none
