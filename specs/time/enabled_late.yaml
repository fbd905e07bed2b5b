about: An event accumulates all the time during which it is enabled, and none from before its first enable or while it is disabled.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+bogus+context+time+tracking"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+scaling+vs.+perf_event_enable%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+time+on+IOC_ENABLE"
use: shared.yaml

matrix:
  target: $watching

setup: $target.setup

# Nothing reads the event just before it changes state.
events:
  keeper: $target.keeper
  late: { <<: $target.keys, event: minor-faults:u, read: $both, start: disabled }

workload:
  - $target.enter
  - spin: { for: 3ms }
  - [clock: a, enable: late, spin: { for: 2ms }, disable: late, clock: b]
  - read: { event: late, name: once }
  - [sleep: 1ms, spin: { for: 3ms }]
  - [clock: c, enable: late, spin: { for: 2ms }, disable: late, clock: d]
  - spin: { for: 1ms }

expect:
  - reads: once
    is: { time_enabled: 1500us..101% * b.wall_time - 101% * a.wall_time, time_running: time_enabled }
  - counter: late
    is:
      time_enabled: once.time_enabled + 1500us..once.time_enabled + 101% * d.wall_time - 101% * c.wall_time
      time_running: time_enabled
