about: The SIGTRAP of an inherited event goes to the thread that caused the overflow, and only while the event is enabled.
since: "5.13"
keep_contexts: true

events:
  stores:
    event: "mem:heap:w:u"
    period: 1
    sigtrap: true
    sig_data: 0x700000007
    remove_on_exec: true
    inherit: true
    inherit_thread: true
    start: disabled
    ring: none

workload:
  - map: { name: heap, size: 1 page }
  - thread: { name: early, steps: [store: heap, post: ready, await: go, store: { region: heap, times: 2 }] }
  - await: ready
  - enable: stores
  - post: go
  - wait: early
  - thread: { name: late, steps: [store: { region: heap, times: 3 }] }
  - wait: late
  - fork: { name: child, steps: [store: heap] }
  - wait: child
  - store: heap

expect:
  - signals: SIGTRAP
    all: { perf_data: 0x700000007, perf_type: 5 }
    sequence: [{ task: early, times: 2 }, { task: late, times: 3 }, { task: main }]
