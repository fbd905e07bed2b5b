about: An event keeps its time when others beside it are opened, enabled, changed, disabled or closed.
links:
  - https://git.kernel.org/torvalds/c/baf1b12a67f5
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+ctx+time+tracking+by+introducing+EVENT_TIME"
use: shared.yaml

matrix:
  target: $watching

definitions:
  - &run { spin: { for: 1ms } }
  - &look { read: watched }

setup: $target.setup

events:
  keeper: $target.keeper
  watched: { <<: $target.keys, event: dummy:u, read: $both }
  flexible: { event: minor-faults:u, period: 1000, start: disabled }
  pinned: { event: minor-faults:uD, start: disabled }
  on_cpu: { <<: $target.keys, event: cpu-clock:uD, start: disabled }
  template: { event: page-faults:u, start: open }

# This is a raw system call, because an `open` step causes a context switch, which updates the time.
workload:
  - $target.enter
  - clock: before
  - read: { event: watched, name: first }
  - [*run, enable: flexible, *look]
  - [*run, enable: pinned, *look]
  - [*run, enable: on_cpu, *look]
  - [*run, syscall: { call: perf_event_open, args: [attr: template, 0, -1, -1, 0], name: extra }, *look]
  - [*run, period: { event: flexible, value: 2000 }, *look]
  - [*run, disable: pinned, disable: on_cpu, *look]
  - [*run, syscall: { call: close, args: [result: extra] }, read: { event: watched, name: final }]
  - clock: after

expect:
  - reads: { event: watched }
    count: 8
    all: { time_running: time_enabled }
    following: { time_enabled: ">= previous.time_enabled + 750us" }
  - reads: final
    is: { time_enabled: "first.time_enabled..first.time_enabled + ${target.most} * after.wall_time - ${target.most} * before.wall_time" }
