about: An event with both sigtrap and O_ASYNC sends both signals for each overflow.
since: "5.13"

events:
  faults: { event: minor-faults:u, period: 2, sigtrap: true, remove_on_exec: true, signal: SIGRT }

workload:
  - map: { name: heap, size: 6 pages }
  - touch: heap

expect:
  - { signals: SIGTRAP, count: 3 }
  - { signals: SIGRT, count: 3 }
