about: A child's overflows signal the owner of the parent's descriptor.
keep_contexts: true

events:
  faults: { event: minor-faults:u, period: 1, inherit: true, signal: SIGRT, ring: none }

workload:
  - map: { name: heap, size: 12K }
  - fork: { name: child, steps: [touch: heap] }
  - wait: child

expect:
  - signals: faults
    count: 3
    all: { task: main, code: POLL_IN }
