about: The times stop when the last overflow of a REFRESH disables an event, and go on at the next REFRESH.

events:
  faults: { event: minor-faults:u, period: 1, read: [time_enabled, time_running], start: disabled }

# The sleep makes sure that the overflow has taken effect.
workload:
  - map: { name: heap, size: 1 page }
  - [clock: a, refresh: faults, spin: { for: 2ms }, store: heap, sleep: 100us, clock: b]
  - [spin: { for: 3ms }, read: { event: faults, name: stopped }]
  - [clock: c, refresh: faults, spin: { for: 2ms }, read: { event: faults, name: again }, clock: d]

expect:
  - reads: stopped
    is: { time_enabled: 1500us..101% * b.wall_time - 101% * a.wall_time, time_running: time_enabled }
  - reads: again
    is: { time_enabled: stopped.time_enabled + 1500us..stopped.time_enabled + 101% * d.wall_time - 101% * c.wall_time, time_running: time_enabled }
