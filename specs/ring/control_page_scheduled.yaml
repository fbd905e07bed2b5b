about: Each kind of software event writes its count and its times to the control page when its task is switched in.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Update+userspace+page+info+for+software+event"

matrix:
  event: [minor-faults:u, cpu-clock:u, task-clock:u]

events:
  work: { event: $event, read: [time_enabled, time_running], ring: 1 }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - read: { event: work, name: before }
  - sleep: 1ms
  - disable: work
  - mark: stopped

expect:
  - page: { event: work, at: stopped }
    is:
      offset: { all_of: [before.value..work.value, "> 0"] }
      time_enabled: { all_of: [before.time_enabled..work.time_enabled, "> 0"] }
      time_running: before.time_running..work.time_running

snapshot: none
