about: A thread that is moved while it runs on another CPU counts for its new cgroup at once, and no longer for the old.

setup:
  - [migrate: 0, map: { name: heap, size: 7 pages }, cgroup: { create: old }, cgroup: { create: new }]
  - thread:
      name: worker
      steps:
        - [migrate: 1, post: done]
        - [await: { gate: go, busy: true }, store: heap, post: done]
        - [await: { gate: go, busy: true }, touch: { region: heap, size: 3 pages }, post: done]
        - [await: { gate: go, busy: true }, touch: heap, spin: { for: 2ms }]
  - await: done

events:
  in_old: { event: minor-faults:u, read: [time_enabled], target: { cgroup: old, cpus: [1] } }
  in_new: { event: minor-faults:u, read: [time_enabled], target: { cgroup: new, cpus: [1] } }

workload:
  - [post: go, await: done]
  - [cgroup: { enter: old }, post: go, await: done]
  - [cgroup: { enter: new }, read: { event: in_old, name: left }, post: go, wait: worker]

expect:
  - { counter: in_old, is: { value: 2, time_enabled: left.time_enabled } }
  - { counter: in_new, is: { value: 4, time_enabled: ">= 1500us" } }
