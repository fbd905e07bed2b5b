about: The time in the body of FORK and EXIT is on the event's clock, and tells when it happened.
keep_contexts: true

events:
  first: { event: dummy:u, track: [task], inherit: true, clockid: monotonic }
  second: { event: dummy:u, track: [task], inherit: true, clockid: realtime }

workload:
  - mark: before
  - fork: { name: child, steps: [await: go] }
  - mark: between
  - post: go
  - wait: child

expect:
  - records: FORK
    count: 2
    all: { time: before..between, length: 32 }
  - records: EXIT
    count: 2
    all: { time: between..end, length: 32 }
