about: Real-time signals that are blocked stay queued, one for each overflow.

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT }

workload:
  - map: { name: heap, size: 3 pages }
  - block: SIGRT
  - touch: heap

expect:
  - signals: faults
    count: 0
  - pending: faults
    count: 3
