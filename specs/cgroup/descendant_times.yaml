about: A cgroup event's times include the run time of tasks in descendant cgroups at any depth, but not the time that they spend outside.
links:
  - https://git.kernel.org/torvalds/c/c917e0f25990
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcgroup%3A+Fix+perf+cgroup+hierarchy+support"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+cgroup+time+when+scheduling+descendants"

definitions: [&timed { event: cpu-clock, read: [time_enabled, time_running] }]

setup:
  - migrate: 0
  - [cgroup: { create: top }, cgroup: { create: top/middle }, cgroup: { create: top/middle/bottom }, cgroup: { create: outside }]

events:
  on_top: { <<: *timed, target: { cgroup: top, cpus: [0] } }
  on_middle: { <<: *timed, target: { cgroup: top/middle, cpus: [0] } }
  on_bottom: { <<: *timed, target: { cgroup: top/middle/bottom, cpus: [0] } }

workload:
  - [clock: before, cgroup: { enter: top/middle/bottom }]
  - [spin: { for: 2ms }, sleep: 1ms, spin: { for: 2ms }, read: on_top, read: on_middle, read: on_bottom]
  - [cgroup: { enter: top/middle }, spin: { for: 2ms }]
  - [cgroup: { enter: top }, spin: { for: 2ms }]
  - [cgroup: { enter: outside }, spin: { for: 2ms }, clock: after]

expect:
  - reads: {}
    count: 3
    all: { value: ">= 3ms", time_enabled: ">= 3ms", time_running: time_enabled }
  - counter: on_middle
    is: { time_enabled: ">= on_bottom.time_enabled + 1500us", time_running: time_enabled }
  - counter: on_top
    is:
      value: &inside on_middle.time_enabled + 1500us..101% * after.wall_time - 101% * before.wall_time - 1500us
      time_enabled: *inside
      time_running: time_enabled
