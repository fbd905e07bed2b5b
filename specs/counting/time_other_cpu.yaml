about: An event bound to one CPU stays enabled while its task is elsewhere, but neither runs nor counts there.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Restore+sanity+to+scaling+land"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+time+tracking+for+events+with+pid+%21%3D+-1+and+cpu+%21%3D+-1"

matrix:
  cpus: { first: { home: 0, away: 1 }, second: { home: 1, away: 0 } }

definitions: [&bound { event: minor-faults:u, target: { task: main, cpus: [$cpus.home] } }]

events:
  faults: { <<: *bound, read: [time_enabled, time_running] }
  only_running: { <<: *bound, read: [time_running] }
  only_enabled: { <<: *bound, read: [time_enabled] }

setup:
  - migrate: $cpus.away

workload:
  - map: { name: heap, size: 7 pages }
  - touch: { region: heap, size: 2 pages }
  - spin: { for: 1ms }
  - read: { event: faults, name: away }
  - read: { event: only_running, name: not_run }
  - read: { event: only_enabled, name: waited }
  - migrate: $cpus.home
  - touch: heap
  - spin: { for: 1ms }

expect:
  - reads: away
    is: { value: 0, time_enabled: ">= 750us", time_running: 0 }
  - { reads: not_run, is: { time_running: 0 } }
  - { reads: waited, is: { time_enabled: ">= 750us" } }
  - counter: faults
    is: { value: 5, time_running: { all_of: [">= 750us", "<= time_enabled - away.time_enabled"] } }
