about: A task far down a hierarchy is counted by the events of every cgroup above it, and by none below or beside it.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+make+perf_event+cgroup+hierarchical"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcgroup%3A+Fix+perf+cgroup+hierarchy+support"

setup:
  - [cgroup: { create: a }, cgroup: { create: a/b }, cgroup: { create: a/b/c }, cgroup: { create: a/b/c/d }]
  - [cgroup: { create: a/b/c/d/e }, cgroup: { create: a/b/c/d/e/f }, cgroup: { create: a/b/x }]

events:
  on_a: { event: minor-faults:u, target: { cgroup: a } }
  on_b: { event: minor-faults:uD, target: { cgroup: a/b } }
  on_c: { event: minor-faults:u, target: { cgroup: a/b/c } }
  on_d: { event: minor-faults:u, target: { cgroup: a/b/c/d } }
  on_e: { event: minor-faults:u, target: { cgroup: a/b/c/d/e } }
  sibling: { event: page-faults:u, group: on_a }
  below: { event: minor-faults:u, target: { cgroup: a/b/c/d/e/f } }
  beside: { event: minor-faults:u, target: { cgroup: a/b/x } }

workload:
  - [map: { name: heap, size: 5 pages }, cgroup: { enter: a/b/c/d/e }]
  - [touch: { region: heap, size: 2 pages }, sleep: 1ms, touch: heap]

expect:
  - { counter: { event: [on_a, on_b, on_c, on_d, on_e, sibling] }, all: { value: 5 } }
  - { counter: { event: [below, beside] }, all: { value: 0 } }
