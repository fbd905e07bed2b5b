about: A child process does not inherit its parent's mapping of a ring buffer, and its exit does not affect the ring buffer.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+mmap%28%29+accounting+hole"

events:
  bare: { event: dummy:u, ring: none }

workload:
  - map: { name: mapping, event: bare, size: 2 pages }
  - fork: { name: child, steps: [advise: { region: mapping, advice: normal, fails: ENOMEM }] }
  - wait: child
  - poll: { event: bare, name: mapped }
  - unmap: mapping
  - poll: { event: bare, name: unmapped }

expect:
  - { polls: bare, sequence: [hup: false, hup: true] }

snapshot: none
