about: With perf_event_mlock_kb at 129 pages and RLIMIT_MEMLOCK at 0, a user can map 128 data pages and a control page for each CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Better+fit+max+unprivileged+mlock+pages+for+tools+needs"
requires: [two_cpus]
sysctl: { perf_event_mlock_kb: 129 pages / 1K }

events:
  first: { event: dummy:u, ring: none }
  second: { event: dummy:u, ring: none }

workload:
  - drop_privilege
  - syscall: { call: setrlimit, args: [8, { words: [0, 0] }] } # RLIMIT_MEMLOCK
  - map: { name: one, event: first, size: 129 pages }
  - map: { name: two, event: second, size: 129 pages }
  - poll: first
  - poll: second

expect:
  - { polls: {}, count: 2, all: { hup: false } }

snapshot: none
