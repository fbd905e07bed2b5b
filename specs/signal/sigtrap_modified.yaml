about: MODIFY_ATTRIBUTES changes the sig_data of an event and of its live children.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Copy+perf_event_attr%3A%3Asig_data+on+modification"]
since: "5.17"
keep_contexts: true

events:
  stores: { event: "mem:heap:w:u", period: 1, sigtrap: true, sig_data: 1, remove_on_exec: true, inherit: true, ring: none }

workload:
  - map: { name: heap, size: 1 page }
  - thread: { name: worker, steps: [await: go, store: heap+16] }
  - store: heap
  - modify: { event: stores, to: { event: "mem:heap+16:w:u", sig_data: 0x200000002 } }
  - store: heap+16
  - post: go

expect:
  - signals: SIGTRAP
    sequence:
      - { task: main, perf_data: 1 }
      - { task: main, perf_data: 0x200000002 }
      - { task: worker, perf_data: 0x200000002 }
