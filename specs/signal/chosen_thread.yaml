about: An overflow signals the thread that owns the descriptor, not the one that overflowed.

setup:
  - thread: { name: listener, steps: [await: done] }

events:
  faults: { event: minor-faults:u, period: 1, signal: { name: SIGRT, to: listener }, ring: { pages: 1 } }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - repeat: { times: 30000, until: { signals: 3 }, steps: [sleep: 1ms] }
  - post: done

expect:
  - signals: faults
    count: 3
    all: { task: listener, code: POLL_IN }
