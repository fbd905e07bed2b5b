about: When a task is switched in, its control page gets the count and the times so far, and the times exclude the sleep.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Update+shadow+timestamp+before+add+event"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=events%3A+Ensure+that+timers+are+updated+without+requiring+read%28%29+call"

matrix:
  kind:
    faults: { event: minor-faults:u, least: 3 }
    cpu-clock: { event: cpu-clock:u, least: 1500us }
    task-clock: { event: task-clock:u, least: 1500us }

events:
  watched: { event: $kind.event, read: [time_enabled, time_running], ring: 1 }

workload:
  - [map: { name: page, event: watched, size: 2 pages }, map: { name: heap, size: 3 pages }]
  - [touch: heap, spin: { for: 2ms }, sleep: 3ms]
  - [read_page: { region: page, name: mapped }, read: { event: watched, name: called }]

expect:
  - reads: mapped
    is: { value: $kind.least..called.value, time_running: 1500us..called.time_running, time_enabled: time_running..called.time_enabled }
