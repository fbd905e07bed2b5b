about: A task's events follow it when it is moved off a CPU that goes offline.

setup:
  - [migrate: 0, map: { name: heap, size: 5 pages }]
  - thread:
      name: worker
      steps:
        - [migrate: 1, post: ready, await: go, touch: { region: heap, size: 2 pages }, call: alpha, post: ready]
        - [await: { gate: go, busy: true }, touch: heap, call: alpha, spin: { for: 2ms }]
  - await: ready

events:
  faults: { event: minor-faults:u, period: 1, sample: [cpu], read: [time_enabled, time_running], target: { task: worker } }
  calls: { event: "mem:alpha:x:u", target: { task: worker } }
  bound: { event: minor-faults:u, read: [time_enabled, time_running], target: { task: worker, cpus: [1] } }

workload: [post: go, await: ready, hotplug: { offline: 1 }, post: go, wait: worker]

expect:
  - { samples: faults, sequence: [{ cpu: 1, times: 2 }, { cpu: { not: 1 }, times: 3 }] }
  - { counter: faults, is: { time_running: time_enabled } }
  - { counter: calls, is: { value: 2 } }
  - { counter: bound, is: { value: 2, time_running: "<= faults.time_running - 1500us" } }
