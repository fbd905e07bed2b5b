about: A child's overflows signal the owner of the parent's descriptor.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+fasync+handling+on+inherited+events"]
keep_contexts: true

events:
  faults: { event: minor-faults:u, period: 1, inherit: true, signal: SIGRT, ring: none }

workload:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [touch: heap] }
  - wait: child

expect:
  - signals: faults
    count: 3
    all: { task: main, code: POLL_IN }
