about: A clock event counts from its enable or reset until its disable, and neither the PERIOD ioctl nor a read changes the count.
use: ../time/shared.yaml

matrix:
  clock: [cpu-clock, task-clock]
  target: $watching

setup: $target.setup

events:
  keeper: $target.keeper
  timer: { <<: $target.keys, event: "${clock}:u", period: 60_000_000_000, ring: 4, start: disabled }

workload:
  - $target.enter
  - [spin: { for: 2ms }, clock: a, enable: timer, spin: { for: 1ms }, read: timer, spin: { for: 1ms }]
  - [period: { event: timer, value: 50_000_000_000 }, spin: { for: 1ms }, read: { event: timer, name: first }, clock: b]
  - [spin: { for: 2ms }, clock: c, reset: timer, spin: { for: 1ms }, disable: timer, clock: d, spin: { for: 1ms }]

expect:
  - { reads: first, is: { value: 2500us..101% * b.wall_time - 101% * a.wall_time } }
  - { counter: timer, is: { value: 750us..101% * d.wall_time - 101% * c.wall_time } }
