about: ENABLE does not restore an event in the children whose exec removed it, and the event keeps counting in their parent.
since: "5.13"
keep_contexts: true

events:
  faults: { event: minor-faults:u, period: 1, sigtrap: true, remove_on_exec: true, inherit: true, ring: none, start: disabled }

workload:
  - fork: { name: one, steps: [exec: { name: a, steps: [post: ready, await: go, map: { name: x, size: 1 page }, store: x] }] }
  - fork: { name: two, steps: [exec: { name: b, steps: [post: ready, await: go, map: { name: y, size: 1 page }, store: y] }] }
  - [await: ready, await: ready, enable: faults, post: go, post: go, wait: one, wait: two]
  - map: { name: heap, size: 1 page }
  - store: heap

expect:
  - { signals: SIGTRAP, all: { task: main } }
