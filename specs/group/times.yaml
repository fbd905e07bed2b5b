about: A group read gives the leader's times, even through a sibling that was never enabled.

events:
  leader: { event: minor-faults:u, read: [time_enabled, time_running], target: { task: main, cpus: [0] } }
  both: { event: dummy:u, group: leader, read: [group, time_enabled, time_running], start: disabled }
  running: { event: dummy:u, group: leader, read: [group, time_running], start: disabled }
  enabled: { event: dummy:u, group: leader, read: [group, time_enabled], start: disabled }
  own: { event: dummy:u, group: leader, read: [time_enabled, time_running], start: disabled }

setup:
  - migrate: 0

workload:
  - spin: { for: 1ms }
  - migrate: 1
  - spin: { for: 1ms }

expect:
  - counter: leader
    is: { time_running: { all_of: [">= 750us", "<= time_enabled - 750us"] } }
  - counter: both
    is: { time_enabled: leader.time_enabled, time_running: leader.time_running }
  - { counter: running, is: { time_running: leader.time_running } }
  - { counter: enabled, is: { time_enabled: leader.time_enabled } }
  - { counter: own, is: { time_enabled: 0, time_running: 0 } }
