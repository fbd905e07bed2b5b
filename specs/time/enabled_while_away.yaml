about: An event that is enabled and disabled while its task is on another CPU gains enabled time for that interval, and no running time.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+time+on+IOC_ENABLE"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+time+tracking+for+events+with+pid+%21%3D+-1+and+cpu+%21%3D+-1"

setup: [migrate: 0]

events:
  away: { event: dummy:u, read: [time_enabled, time_running], target: { task: main, cpus: [1] }, start: disabled }

workload:
  - spin: { for: 3ms }
  - [clock: a, enable: away, spin: { for: 2ms }, disable: away, clock: b]
  - read: { event: away, name: once }
  - spin: { for: 3ms }
  - [clock: c, enable: away, spin: { for: 2ms }, read: { event: away, name: twice }, clock: d]

expect:
  - reads: once
    is: { time_enabled: 1500us..101% * b.wall_time - 101% * a.wall_time, time_running: 0 }
  - reads: twice
    is: { time_enabled: once.time_enabled + 1500us..once.time_enabled + 101% * d.wall_time - 101% * c.wall_time, time_running: 0 }
