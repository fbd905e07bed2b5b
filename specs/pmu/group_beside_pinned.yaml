about: A group that needs every general counter opens beside a pinned event, and then never runs.
requires: [hardware, x86_64]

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
