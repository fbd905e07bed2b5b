about: A throttled task-clock counts no more than the time that has passed, and stays enabled and running.

sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer: { event: task-clock, period: 200_000, read: [time_enabled, time_running], start: disabled }

workload:
  - [clock: before, enable: timer]
  - repeat: { times: 30, steps: [spin: { for: 1ms }] }
  - [disable: timer, clock: after]

expect:
  - records: THROTTLE
  - counter: timer
    is: { value: 1..101% * after.wall_time - 101% * before.wall_time, time_enabled: ">= 24ms", time_running: time_enabled }

# task-clock restarts from its context's last update, and so counts the time since then again.
known_bug:
  link: "https://git.kernel.org/torvalds/c/a4eaf7f14675"
  on: { kernel: ">=3.0" }
  expect:
    - counter: timer
      is: { value: "> 101% * after.wall_time - 101% * before.wall_time", time_enabled: ">= 24ms", time_running: time_enabled }
