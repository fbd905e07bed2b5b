about: A handler that drains a small ring at each wakeup keeps it from losing records.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], signal: SIGRT, ring: { pages: 1, drain: manual } }

workload:
  - map: { name: heap, size: 512 pages }
  - on_signal: { signal: SIGRT, steps: [drain: faults] }
  - touch: heap

expect:
  - samples: faults
    count: 512
    stride: { addr: 1 page }
