about: A read of an event that is running on another CPU is up to date.

events:
  clock: { event: task-clock:u, read: [time_enabled], target: { task: worker } }
  leader: { event: dummy:u, read: [group, time_enabled], target: { task: worker } }
  sibling: { event: cpu-clock:u, group: leader }

setup:
  - migrate: 0
  - thread:
      name: worker
      steps: [migrate: 1, await: go, spin: { for: 2ms }, post: spun, await: { gate: done, busy: true }]

workload:
  - post: go
  - await: spun
  - read: { event: leader, name: group }
  - read: { event: clock, name: single }
  - post: done

expect:
  - reads: single
    is: { value: ">= 1500us", time_enabled: ">= 1500us" }
  - reads: group
    is: { values.1.value: ">= 1500us", time_enabled: ">= 1500us" }
