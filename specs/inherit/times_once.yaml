about: A child's time is added to its parent's once, and no more.

events:
  single: { event: task-clock:u, inherit: true, read: [time_enabled, time_running] }
  group: { event: dummy:u, inherit: true, read: [group, time_enabled, time_running] }
  own: { event: dummy:u, read: [time_enabled] }
  whole_cpu: { event: dummy:u, read: [time_enabled], target: { cpus: [0] }, start: open }

setup:
  - migrate: 0

workload:
  - fork: { name: first, steps: [spin: { for: 4ms }] }
  - thread: { name: second, steps: [spin: { for: 4ms }] }

expect:
  - counter: { event: [single, group] }
    all:
      time_enabled: { all_of: [">= 7ms", "<= whole_cpu.time_enabled"] }
      time_running: time_enabled
  - counter: single
    is: { value: { all_of: [">= 7ms", "<= whole_cpu.time_enabled"] } }
