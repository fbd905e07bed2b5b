about: The control page has the times from the event's latest start or reset, without needing a read to update them.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=events%3A+Ensure+that+timers+are+updated+without+requiring+read%28%29+call"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+broken+calc_timer_values%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Update+shadow+timestamp+before+add+event"
use: ../time/shared.yaml

matrix:
  target: $watching

definitions:
  - &run { spin: { for: 1ms } }

setup: $target.setup

events:
  keeper: $target.keeper
  faults: { <<: $target.keys, event: minor-faults:u, read: $both, ring: 1 }

workload:
  - $target.enter
  - [*run, disable: faults, *run, enable: faults, mark: started, read: { event: faults, name: one }]
  - [*run, reset: faults, mark: cleared, read: { event: faults, name: two }]
  - [*run, disable: faults, *run, reset: faults, mark: stopped, read: { event: faults, name: three }]

expect:
  - page: { event: faults, at: started }
    is: { time_enabled: 750us..one.time_enabled, time_running: time_enabled }
  - page: { event: faults, at: cleared }
    is: { time_enabled: one.time_enabled + 750us..two.time_enabled, time_running: time_enabled }
  - page: { event: faults, at: stopped }
    is: { time_enabled: three.time_enabled, time_running: time_enabled }
