about: Beyond the perf_event_mlock_kb allowance, each page of an ordinary user's ring buffer is charged to RLIMIT_MEMLOCK until it is unmapped.

sysctl: { perf_event_mlock_kb: 0 }

events:
  bare: { event: dummy:u, ring: none }

workload:
  - drop_privilege
  - syscall: { call: setrlimit, args: [8, { words: [5 pages, 5 pages] }] } # RLIMIT_MEMLOCK
  - map_ring: { event: bare, pages: 9, fails: EPERM }
  - repeat: { times: 3, steps: [map_ring: { event: bare, pages: 5 }] }
  - syscall: { call: setrlimit, args: [8, { words: [4 pages, 4 pages] }] }
  - map_ring: { event: bare, pages: 5, fails: EPERM }
  - map_ring: { event: bare, pages: 3 }

expect:
  - { counter: bare, is: { value: 0 } }

snapshot: none
