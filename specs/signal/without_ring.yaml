about: An overflow sends its signal even if the event has no ring, and a counting event never sends one.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf+events%3A+Fix+ring_buffer_wakeup%28%29+brown+paperbag+bug"
hazardous_before: ["3.2"]

events:
  stores: { event: "mem:heap:w:u", period: 2, signal: SIGRT, ring: none }
  counting: { event: minor-faults:u, signal: SIGUSR1 }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, times: 7 }

expect:
  - signals: {}
    count: 3
    all: { event: stores, code: POLL_IN }
