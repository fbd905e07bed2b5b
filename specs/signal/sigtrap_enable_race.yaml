about: SIGTRAPs go on after another thread has disabled and enabled the event amid its overflows.
links:
  - https://git.kernel.org/torvalds/c/ca6c21327c6a
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+missing+SIGTRAPs"
since: "5.13"

events:
  stores: { event: "mem:heap:w:u", period: 1, sigtrap: true, sig_data: 1, remove_on_exec: true, ring: none }

workload:
  - map: { name: heap, size: 1 page }
  - thread: { name: toggler, steps: [repeat: { times: 100, steps: [disable: stores, enable: stores] }] }
  - store: { region: heap, times: 100 }
  - wait: toggler
  - modify: { event: stores, to: { event: "mem:heap+8:w:u", sig_data: 2 } }
  - store: { region: heap+8, times: 3 }

expect:
  - signals: { signal: SIGTRAP, perf_data: 2 }
    count: 3
