about: A timer that samples faster than allowed is throttled and then unthrottled, and both records have its id.

# This limit allows one sample per tick, whatever the tick rate is.
sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer:
    event: cpu-clock:u
    period: 100_000
    sample: [tid, time, id, stream_id]
    sample_id_all: true
    clockid: monotonic

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - repeat: { times: 40, steps: [spin: { for: 1ms }] }

expect:
  - records: { type: [THROTTLE, UNTHROTTLE] }
    first: { type: THROTTLE }
    any: { type: UNTHROTTLE }
    all:
      id: timer
      stream_id: timer
      time: { all_of: [start..end, "<= sample_id.time"] }
      sample_id: { id: timer, stream_id: timer, tid: main }
      u16@4: 0
