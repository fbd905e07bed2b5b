about: A sample has the id of the cgroup that its task is in at that moment.
since: "5.7"
keep_contexts: true

matrix:
  beside: [[], [addr, phys_addr]]

setup:
  - migrate: 0
  - cgroup: { create: outer }
  - cgroup: { create: outer/inner }
  - cgroup: { enter: outer }

events:
  faults: { event: minor-faults:u, period: 1, sample: [cgroup, $beside], inherit: true }

workload:
  - map: { name: heap, size: 4 pages }
  - store: heap
  - fork: { name: child, steps: [store: heap+1 page, cgroup: { enter: outer/inner }, store: heap+2 pages] }
  - wait: child
  - store: heap+3 pages

expect:
  - { samples: faults, sequence: [cgroup: outer, cgroup: outer, cgroup: inner, cgroup: outer] }
