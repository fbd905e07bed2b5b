about: The count and the times of an event stand still once its task has exited, whatever calls are made on it.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Disable+events+when+we+detach+them"]

matrix:
  event: [cpu-clock:u, task-clock:u, minor-faults:u]

events:
  ended: { event: $event, period: 10_000_000_000, read: [time_enabled, time_running], target: { task: child }, ring: { drain: manual } }

setup:
  - migrate: 0
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [await: go, touch: heap, spin: { for: 2ms }] }

workload:
  - post: go
  - wait: { task: child, reap: false }
  - read: { event: ended, name: zombie }
  - wait: child
  - disable: ended
  - enable: ended
  - period: { event: ended, value: 100_000 }
  - refresh: ended
  - prctl: enable
  - touch: heap
  - spin: { for: 1ms }
  - read: { event: ended, name: later }
  - poll: { event: ended, name: gone }
  - reset: ended

expect:
  - { reads: zombie, is: { value: ">= 3", time_enabled: ">= 1500us", time_running: time_enabled } }
  - { reads: later, is: { value: zombie.value, time_enabled: zombie.time_enabled, time_running: zombie.time_running } }
  - { polls: gone, is: { hup: true } }
  - { counter: ended, is: { value: 0, time_enabled: zombie.time_enabled } }
