about: No tick restarts a timer that was disabled while it was throttled.

sysctl: { perf_event_max_sample_rate: 100 }

setup: [migrate: 0]

events:
  timer: { event: cpu-clock, period: 200_000, signal: SIGRT, sample: [time], clockid: monotonic, sample_id_all: true }
  # This event is throttled too, which makes each tick look for events to unthrottle.
  other: { event: cpu-clock, period: 200_000 }

workload:
  - repeat: { times: 3000, until: { signals: 2 }, steps: [spin: { for: 100us }] }
  - [disable: timer, read: { event: timer, name: stopped }, mark: disabled]
  - repeat: { times: 25, steps: [spin: { for: 1ms }] }

expect:
  - { records: timer, all: { time: start..disabled } }
  - { counter: timer, is: { value: stopped.value } }
