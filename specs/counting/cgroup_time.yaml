about: The times of an event on a cgroup advance only while one of its tasks runs.

events:
  used: { event: cpu-clock, read: [time_enabled, time_running], target: { cgroup: used, cpus: [0] } }
  empty: { event: cpu-clock, read: [time_enabled, time_running], target: { cgroup: empty, cpus: [0] } }

setup:
  - migrate: 0
  - cgroup: { create: used }
  - cgroup: { create: empty }

workload:
  - spin: { for: 2ms }
  - cgroup: { enter: used }
  - spin: { for: 2ms }

expect:
  - counter: used
    is: { value: ">= 1500us", time_running: { all_of: [">= 1500us", "<= end.elapsed - 1500us"] } }
  - counter: empty
    is: { value: 0, time_enabled: 0, time_running: 0 }
