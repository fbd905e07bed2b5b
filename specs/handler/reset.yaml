about: A signal handler that resets its event reads a count of exactly one period each time.

events:
  faults: { event: minor-faults:u, period: 3, signal: SIGRT }

workload:
  - map: { name: heap, size: 11 pages }
  - on_signal: { signal: SIGRT, steps: [read: { event: faults, name: seen }, reset: faults] }
  - touch: heap

expect:
  - { reads: seen, count: 3, all: { value: 3 } }
  - { counter: faults, is: { value: 2 } }
