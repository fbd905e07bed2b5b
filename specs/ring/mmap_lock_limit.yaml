about: Beyond the perf_event_mlock_kb allowance, each page of an ordinary user's ring buffer is charged to RLIMIT_MEMLOCK until it is unmapped.
requires: [x86_64]

sysctl: { perf_event_mlock_kb: 0 }

events:
  bare: { event: dummy:u, ring: none }

workload:
  - drop_privilege
  - syscall: { call: 160, args: [8, { words: [20K, 20K] }] } # setrlimit(RLIMIT_MEMLOCK)
  - map_ring: { event: bare, pages: 9, fails: EPERM }
  - repeat: { times: 3, steps: [map_ring: { event: bare, pages: 5 }] }
  - syscall: { call: 160, args: [8, { words: [16K, 16K] }] }
  - map_ring: { event: bare, pages: 5, fails: EPERM }
  - map_ring: { event: bare, pages: 3 }

expect:
  - { counter: bare, is: { value: 0 } }

snapshot: none
