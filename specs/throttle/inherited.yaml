about: A child's THROTTLE record has the id of the event that was opened, and the stream id of the child's copy.
keep_contexts: true

# This limit allows one sample per tick, whatever the tick rate is.
sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer: { event: task-clock:u, period: 100_000, sample: [tid, time], clockid: monotonic, sample_id_all: true, inherit: true }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - fork: { name: child, steps: [repeat: { times: 40, steps: [spin: { for: 1ms }] }] }

expect:
  - records: { type: [THROTTLE, UNTHROTTLE], sample_id.tid: child }
    any: { type: UNTHROTTLE }
    all: { id: timer, stream_id: { not: timer } }
