about: A throttled timer is unthrottled as soon as it is scheduled in again or gets a new period.

sysctl: { perf_event_max_sample_rate: 100 }

matrix:
  by:
    sleep: [sleep: 100us]
    enable: [disable: timer, enable: timer]
    period: [period: { event: timer, value: 300_000 }]

setup: [migrate: 0]

events:
  timer: { event: cpu-clock, period: 200_000, track: [comm], sample: [time], sample_id_all: true, signal: SIGRT }

# The renames put the action between two records of the same ring.
workload:
  - repeat: { times: 3000, until: { signals: 2 }, steps: [spin: { for: 100us }] }
  - [rename: before, $by, rename: after]
  - repeat: { times: 3000, until: { signals: 6 }, steps: [spin: { for: 100us }] }

expect:
  - { records: { type: COMM, comm: before }, name: began, count: 1 }
  - { records: { type: COMM, comm: after }, name: ended, count: 1 }
  - { records: { type: THROTTLE, time: "< began.first.time" }, name: throttled, count: ">= 0" }
  - { records: { type: UNTHROTTLE, time: "< ended.first.time" }, count: ">= throttled.count" }
  - records: { type: [THROTTLE, UNTHROTTLE] }
    following: { u32@0: "!= previous.u32@0" }
  - { samples: timer, count: ">= 6" }
