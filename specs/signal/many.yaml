about: Two threads that each trap thousands of times both get every one of their own signals.
since: "5.13"
keep_contexts: true

events:
  stores:
    { event: "mem:cell/8:w:u", period: 1, inherit: true, inherit_thread: true, remove_on_exec: true, sigtrap: true,
      sig_data: cell, ring: none }

setup:
  - map: { name: cell, size: 1 page, populate: true }

workload:
  - thread: { name: one, steps: [store: { region: cell, width: 8, times: 2500 }] }
  - thread: { name: two, steps: [store: { region: cell, width: 8, times: 2500 }] }

expect:
  - signals: SIGTRAP
    each: task
    groups: 2
    count: 2500
    all: { perf_data: cell+0, perf_type: breakpoint }
