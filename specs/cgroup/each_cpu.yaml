about: A cgroup has a count and a time of its own on each CPU.

definitions: [&timed { event: minor-faults:u, read: [time_enabled, time_running] }]

setup: [migrate: 0, cgroup: { create: box }]

events:
  first: { <<: *timed, target: { cgroup: box, cpus: [0] } }
  second: { <<: *timed, target: { cgroup: box, cpus: [1] } }

workload:
  - [map: { name: heap, size: 5 pages }, cgroup: { enter: box }]
  - [touch: { region: heap, size: 2 pages }, spin: { for: 2ms }, read: { event: second, name: unvisited }]
  - [clock: before, migrate: 1, read: { event: first, name: left }, touch: heap, spin: { for: 2ms }]
  - [read: { event: first, name: still }, read: { event: second, name: visited }, clock: after]

expect:
  - { reads: unvisited, is: { value: 0, time_enabled: 0, time_running: 0 } }
  - { reads: left, is: { value: 2, time_enabled: ">= 1500us", time_running: time_enabled } }
  - { reads: still, is: { value: 2, time_enabled: left.time_enabled, time_running: time_enabled } }
  - { reads: visited, is: { value: 3, time_enabled: 1500us..101% * after.wall_time - 101% * before.wall_time, time_running: time_enabled } }
