about: The enabled and running times in a sample are up to date, with no earlier context switch, after a sleep, and after a disabled interval.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+time+tracking+in+samples"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+broken+calc_timer_values%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Update+shadow+timestamp+before+add+event"
use: shared.yaml

matrix:
  target: $watching

definitions:
  - &hit [call: alpha, call: beta]
  - &run { spin: { for: 1ms } }

setup: $target.setup

events:
  keeper: $target.keeper
  calls: { <<: $target.keys, event: "mem:alpha:x:u", period: 1, sample: [read], read: $both }
  member: { <<: $target.keys, event: "mem:beta:x:u", period: 1, sample: [read], read: [$both, group], group: calls }

workload:
  - $target.enter
  - [*run, *hit, read: { event: calls, name: one }]
  - [*run, *hit, read: { event: calls, name: two }]
  - [sleep: 2ms, *run, *hit, read: { event: calls, name: three }]
  - [disable: calls, *run, enable: calls, *run, *hit, read: { event: calls, name: four }]

expect:
  - samples: {}
    each: event
    groups: 2
    all: { read.time_running: read.time_enabled }
    sequence:
      - read.time_enabled: 750us..one.time_enabled
      - read.time_enabled: one.time_enabled + 750us..two.time_enabled
      - read.time_enabled: two.time_enabled + 750us..three.time_enabled
      - read.time_enabled: three.time_enabled + 750us..four.time_enabled
