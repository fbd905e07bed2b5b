about: Every overflow signals, whatever wakeup_events says.

matrix:
  wakeup: [1, 3]

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT, wakeup_events: $wakeup }

workload:
  - map: { name: heap, size: 6 pages }
  - touch: heap

expect:
  - { signals: faults, count: 6, all: { code: POLL_IN } }
