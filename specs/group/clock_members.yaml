about: A group read brings the timers among its members up to date.

events:
  leader: { event: task-clock:u, read: [group, time_enabled] }
  faults: { event: minor-faults:u, group: leader }
  cpu: { event: cpu-clock:u, group: leader }
  task: { event: task-clock:u, group: leader }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - spin: { for: 2ms }
  - read: leader

expect:
  - reads: leader
    is:
      time_enabled: ">= 1500us"
      values.value: [">= 1500us", 3, ">= 1500us", ">= 1500us"]
