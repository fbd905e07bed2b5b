about: An event on a cgroup counts the tasks in it and below it, while they are there.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf_cgroup_switch+for+sw-events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+make+perf_event+cgroup+hierarchical"

events:
  outer: { event: minor-faults:u, target: { cgroup: outer } }
  inner: { event: minor-faults:u, target: { cgroup: outer/inner } }
  beside: { event: minor-faults:u, target: { cgroup: beside } }

setup:
  - cgroup: { create: outer }
  - cgroup: { create: outer/inner }
  - cgroup: { create: beside }

workload:
  - map: { name: heap, size: 18 pages }
  - store: heap
  - cgroup: { enter: outer }
  - touch: { region: heap, size: 3 pages }
  - cgroup: { enter: outer/inner }
  - sleep: 1ms
  - touch: { region: heap, size: 6 pages }
  - fork: { name: child, steps: [touch: { region: heap, size: 10 pages }] }
  - wait: child
  - cgroup: { enter: beside }
  - touch: heap+11 pages

expect:
  - { counter: outer, is: { value: 15 } }
  - { counter: inner, is: { value: 13 } }
  - { counter: beside, is: { value: 7 } }
