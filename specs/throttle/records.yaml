about: A timer that samples faster than allowed is throttled and let go again, and both records name it.

# One sample a tick, whatever the tick rate.
sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer:
    event: cpu-clock:u
    period: 100_000
    sample: [tid, time, id, stream_id]
    sample_id_all: true
    clockid: monotonic

# Many short spins, since one stall of a virtual CPU can use up a long one.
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
