about: epoll reports each wakeup once, whether it is level- or edge-triggered.

matrix:
  edge: [false, true]

events:
  faults: { event: minor-faults:u, period: 1, ring: { pages: 1, drain: manual, wakeup_events: 2 } }

workload:
  - map: { name: heap, size: 2 pages }
  - watch: { event: faults, edge: $edge }
  - repeat:
      times: 3
      steps:
        - store: heap
        - poll: { event: faults, via: epoll, name: early }
        - store: heap+1 page
        - poll: { event: faults, via: epoll, name: due, timeout: 60s }
        - poll: { event: faults, via: epoll, name: again }
        - advise: { region: heap, advice: dontneed }

timeout: 10s

expect:
  - polls: faults
    count: 9
    cycle: [{ name: early, revents: 0 }, { name: due, revents: 1 }, { name: again, revents: 0 }]

snapshot: none
