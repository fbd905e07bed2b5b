about: A fast timer gets several samples in a tick if the limit allows that, and no more than the limit in all.

sysctl: { perf_event_max_sample_rate: 2000 }

setup: [migrate: 0]

# The event is CPU-wide, because being scheduled in would also reset the count of samples in the current tick.
events:
  timer: { event: cpu-clock, period: 100_000, target: { cpus: [0] }, start: disabled }

workload:
  - [clock: before, enable: timer]
  - repeat: { times: 60, steps: [spin: { for: 1ms }] }
  - [disable: timer, clock: after]

expect:
  - { records: THROTTLE, name: throttles }
  - samples: timer
    count: 2 * throttles.count..40 + after.wall_time / 400us - before.wall_time / 400us
