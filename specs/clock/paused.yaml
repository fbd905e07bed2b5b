about: A timer makes no progress while its task sleeps or it is disabled.

matrix:
  clock: [cpu-clock, task-clock]
  pause:
    asleep: [sleep: 4ms]
    disabled: [disable: timer, spin: { for: 4ms }, enable: timer]

events:
  timer: { event: $clock, period: 3_000_000, ring: 4, start: disabled }

# A timer that kept running would have a sample due after each pause. The bound allows for half of each pause.
workload:
  - [clock: before, enable: timer]
  - repeat: { times: 4, steps: [$pause, spin: { for: 100us }] }
  - [disable: timer, clock: after]

expect:
  - samples: timer
    count: "<= 101% * after.wall_time / 3ms - 101% * before.wall_time / 3ms - 3"
