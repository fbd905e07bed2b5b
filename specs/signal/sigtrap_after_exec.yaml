about: A child sends itself SIGTRAPs until it execs, and its parent goes on afterwards.
since: "5.13"
keep_contexts: true

events:
  stores: { event: "mem:heap:w:u", period: 1, sigtrap: true, remove_on_exec: true, inherit: true, ring: none }

workload:
  - map: { name: heap, size: 1 page }
  - fork:
      name: child
      steps: [store: heap, exec: next, map: { name: again, size: 1 page, at: heap }, store: again]
  - wait: child
  - store: heap

expect:
  - signals: SIGTRAP
    sequence: [{ task: child }, { task: main }]
