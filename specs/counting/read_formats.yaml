about: A read holds the value and then the times and the id that were asked for, and no more.

events:
  plain: minor-faults:u
  enabled: { event: minor-faults:u, read: [time_enabled] }
  running: { event: minor-faults:u, read: [time_running] }
  id: { event: minor-faults:u, read: [id] }
  times: { event: minor-faults:u, read: [time_enabled, time_running] }
  enabled_id: { event: minor-faults:u, read: [time_enabled, id] }
  running_id: { event: minor-faults:u, read: [time_running, id] }
  all: { event: minor-faults:u, read: [time_enabled, time_running, id] }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - counter: {}
    count: 8
    all: { value: 3 }
  - { counter: id, is: { id: id } }
  - { counter: enabled, is: { time_enabled: "> 100" } }
  - { counter: running, is: { time_running: "> 100" } }
  - { counter: times, is: { time_enabled: "> 100", time_running: time_enabled } }
  - { counter: enabled_id, is: { time_enabled: "> 100", id: enabled_id } }
  - { counter: running_id, is: { time_running: "> 100", id: running_id } }
  - { counter: all, is: { time_enabled: "> 100", time_running: time_enabled, id: all } }

snapshot: transcript
