about: FORK and EXIT have their time in the event's clock even when no time is sampled.
keep_contexts: true

matrix:
  clock: [monotonic, realtime]

events:
  side: { event: dummy:u, track: [task], inherit: true, clockid: $clock }

workload:
  - fork: { name: child, steps: [await: go] }
  - mark: forked
  - post: go
  - wait: child

expect:
  - { records: FORK, is: { time: start..forked } }
  - { records: EXIT, is: { time: forked..end } }
