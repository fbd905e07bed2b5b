about: The part of a ring buffer that exceeds the perf_event_mlock_kb allowance is charged to RLIMIT_MEMLOCK, and unmapping refunds both in full.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Rework+memory+accounting+in+perf_mmap%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+the+mlock+accounting%2C+again"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf+mmap+bugs"
sysctl: { perf_event_mlock_kb: 1 page / 1K } # a page for each CPU

events:
  bare: { event: dummy:u, ring: none }
  guest: { event: dummy:u, ring: none }

workload:
  - syscall: { call: setrlimit, args: [8, { words: [256 pages, 256 pages] }] } # RLIMIT_MEMLOCK, one page short of the ring
  - drop_privilege
  - repeat: { times: 3, steps: [map_ring: { event: bare, pages: 257 }] }
  # Neither a redirected event nor a child changes the account.
  - map: { name: mapping, event: bare, size: 257 pages }
  - redirect: { event: guest, to: bare }
  - fork: { name: child, steps: [yield] }
  - wait: child
  - unmap: mapping
  - map_ring: { event: bare, pages: 257 }
  # With RLIMIT_MEMLOCK at 0, a page fits only if both charges have been refunded.
  - syscall: { call: setrlimit, args: [8, { words: [0, 0] }] }
  - map_ring: { event: bare, pages: 1 }
  - map_ring: { event: bare, pages: 16385, fails: EPERM }

snapshot: none
