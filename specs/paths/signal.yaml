about: Each overflow sends a signal, and the last one that REFRESH allows sends POLL_HUP, for a sibling, a backward ring and a shared ring.

matrix:
  path:
    sibling: { group: other }
    backward: { overwrite: true }
    shared: { ring: { with: other } }

events:
  other: { event: dummy:u, sample: [identifier], ring: 1 }
  faults: { <<: $path, event: minor-faults:u, period: 1, sample: [identifier], signal: SIGRT, start: disabled }

workload:
  - map: { name: heap, size: 5 pages }
  - refresh: { event: faults, count: 3 }
  - touch: heap

expect:
  - { signals: {}, all: { event: faults }, sequence: [{ code: POLL_IN, times: 2 }, { code: POLL_HUP }] }
  - { samples: faults, count: 3 }
