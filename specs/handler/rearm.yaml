about: An event that its signal handler re-arms at each overflow misses none.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], signal: SIGRT, start: disabled }

workload:
  - map: { name: heap, size: 5 pages }
  - on_signal: { signal: SIGRT, steps: [read: { event: faults, name: seen }, refresh: faults] }
  - refresh: faults
  - touch: heap

expect:
  - signals: faults
    count: 5
    all: { code: POLL_HUP }
  - reads: seen
    first: { value: 1 }
    following: { value: previous.value + 1 }
  - samples: faults
    count: 5
