about: A sibling's times advance only while it and its leader are both enabled, and it does not run on a CPU where its group cannot.

events:
  leader: { event: dummy:u, read: [time_enabled, time_running], target: { task: main, cpus: [0] } }
  late: { event: dummy:u, group: leader, read: [time_enabled, time_running], start: disabled }

setup:
  - migrate: 0

workload:
  - spin: { for: 1ms }
  - enable: late
  - spin: { for: 1ms }
  - read: { event: late, name: running }
  - migrate: 1
  - spin: { for: 1ms }
  - read: { event: late, name: away }

expect:
  - reads: running
    is: { time_running: ">= 750us" }
  - reads: away
    is: { time_enabled: ">= time_running + 750us" }
  - counter: late
    is: { time_enabled: "<= leader.time_enabled - 750us", time_running: away.time_running }
