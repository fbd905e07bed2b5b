about: Every clock is finer than a microsecond, and two records in a row never share a time.

definitions:
  - &side { event: dummy:u, track: [comm], sample: [time], sample_id_all: true, ring: 1 }

events:
  default: *side
  monotonic: { <<: *side, clockid: monotonic }
  monotonic_raw: { <<: *side, clockid: monotonic_raw }
  realtime: { <<: *side, clockid: realtime }
  boottime: { <<: *side, clockid: boottime }
  tai: { <<: *side, clockid: tai }

workload:
  - repeat: { times: 16, steps: [rename: again] }

expect:
  - records: COMM
    order: arrival
    each: event
    groups: 6
    count: 16
    increasing: [time]
    distinct: [time]
    any: { time: { not: { multiple_of: 1000 } } }
