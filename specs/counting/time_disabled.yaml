about: The times advance only while an event is enabled, and a read of a running event is up to date.

events:
  faults: { event: minor-faults:u, read: [time_enabled, time_running], start: disabled }
  outer: { event: dummy:u, read: [time_enabled] }

workload:
  - spin: { for: 1ms }
  - read: { event: faults, name: never }
  - enable: faults
  - spin: { for: 1ms }
  - read: { event: faults, name: running }
  - disable: faults
  - read: { event: faults, name: stopped }
  - spin: { for: 2ms }
  - read: { event: faults, name: later }
  - enable: faults
  - spin: { for: 1ms }

expect:
  - reads: never
    is: { time_enabled: 0, time_running: 0 }
  - reads: running
    is: { time_enabled: ">= 750us", time_running: time_enabled }
  - reads: later
    is: { time_enabled: stopped.time_enabled, time_running: stopped.time_enabled }
  - counter: faults
    is:
      time_enabled: { all_of: [">= stopped.time_enabled + 750us", "<= outer.time_enabled - 2250us"] }
      time_running: time_enabled
