about: A child's THROTTLE record has the id of the event that was opened, and the stream id of the child's copy.
keep_contexts: true

# One sample a tick, whatever the tick rate.
sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer: { event: task-clock:u, period: 100_000, sample: [tid, time], clockid: monotonic, sample_id_all: true, inherit: true }

# Many short spins, since one stall of a virtual CPU can use up a long one.
workload:
  - fork: { name: child, steps: [repeat: { times: 40, steps: [spin: { for: 1ms }] }] }

expect:
  - records: { type: [THROTTLE, UNTHROTTLE], sample_id.tid: child }
    any: { type: UNTHROTTLE }
    all: { id: timer, stream_id: { not: timer } }
