about: After a user's perf_event_mlock_kb allowance is used up, another ring buffer is charged only for its own pages, even if the allowance has shrunk.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+mlock+accounting+in+perf_mmap%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Rework+memory+accounting+in+perf_mmap%28%29"
sysctl: { perf_event_mlock_kb: 4 } # a page for each online CPU

matrix:
  allowance: { same: [], shrunk: [hotplug: { offline: 1 }] }

setup:
  - migrate: 0

events:
  large: { event: dummy:u, ring: none }
  small: { event: dummy:u, ring: none }

# The allowance is shared by all of a user's processes, but each process has its own RLIMIT_MEMLOCK.
workload:
  - syscall: { call: setrlimit, args: [8, { words: [2048 pages, 2048 pages] }] } # RLIMIT_MEMLOCK
  - fork:
      name: spender
      steps: [drop_privilege, map: { name: mapping, event: large, size: 1025 pages }, post: spent, await: done]
  - await: spent
  - $allowance
  - fork:
      name: latecomer
      steps:
        - drop_privilege
        - syscall: { call: setrlimit, args: [8, { words: [3 pages, 3 pages] }] }
        - map_ring: { event: small, pages: 3 }
        - syscall: { call: setrlimit, args: [8, { words: [2 pages, 2 pages] }] }
        - map_ring: { event: small, pages: 3, fails: EPERM }
  - wait: latecomer
  - post: done

snapshot: none
