about: A group that needs every general counter opens beside a pinned event, and then never runs.
requires: [pebs] # `pebs` limits this spec to Intel PMUs

events:
  pinned: branches:uD
  leader: { event: branches:u, read: [time_running], start: disabled }
  siblings: { event: branches:u, group: leader, copies: { most: 16, until: EINVAL } }

workload:
  - enable: leader
  - spin: { loops: 1_000_000 }
  - disable: leader

expect:
  - { counter: leader, is: { value: 0, time_running: 0 } }

snapshot: none
