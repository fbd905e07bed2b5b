about: An event can be closed while children still hold copies, and their other events go on.
keep_contexts: true

events:
  closed: { event: minor-faults:u, inherit: true }
  kept: { event: minor-faults:u, inherit: true }

workload:
  - map: { name: heap, size: 7 pages }
  - fork:
      name: child
      steps: [touch: { region: heap, size: 2 pages }, post: ready, await: go, fork: { name: grandchild, steps: [touch: heap+2 pages] }]
  - await: ready
  - close: closed
  - post: go

expect:
  - { counter: closed, is: { value: 2 } }
  - { counter: kept, is: { value: 7 } }
