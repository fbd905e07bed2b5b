about: A sibling that its group could never run with is refused at the open.
requires: [x86_64] # x86-64 CPUs have at most ten general-purpose counters

events:
  leader: { event: branches:u, start: disabled }
  siblings: { event: branches:u, group: leader, copies: { most: 16, until: EINVAL } }
  software: { event: minor-faults:u, group: leader }

expect:
  - counter: siblings
    is: { copies: 1..9 }

snapshot: none
