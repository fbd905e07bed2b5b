about: With O_ASYNC, each overflow sends the chosen signal with the code POLL_IN, and an event without it sends none.

matrix:
  signal: [SIGIO, SIGRT]

events:
  faults: { event: minor-faults:u, period: 3, signal: $signal }
  silent: { event: page-faults:u, period: 1 }

workload:
  - map: { name: heap, size: 10 pages }
  - touch: heap

expect:
  - signals: {}
    count: 3
    all: { signal: $signal, event: faults, code: POLL_IN, task: main }

snapshot: transcript
