about: A period that a signal handler sets before it re-arms its event applies from the next occurrence.

matrix:
  period:
    shorter: { value: 2, seen: [value: 4, value: 6, value: 8, value: 10] }
    longer: { value: 6, seen: [value: 4, value: 10] }

events:
  faults: { event: minor-faults:u, period: 4, signal: SIGRT, start: disabled }

workload:
  - map: { name: heap, size: 11 pages }
  - on_signal:
      signal: SIGRT
      steps: [read: { event: faults, name: seen }, period: { event: faults, value: $period.value }, refresh: faults]
  - refresh: faults
  - touch: heap

expect:
  - { reads: seen, sequence: $period.seen }
