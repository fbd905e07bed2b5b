about: Breakpoints, timers, switches and backward rings use the chosen clock too.

definitions:
  - &timed { sample: [time], sample_id_all: true }

events:
  stores: { <<: *timed, event: mem:cell/8:w:u, period: 1, clockid: monotonic_raw }
  timer: { <<: *timed, event: cpu-clock:u, period: 250000, clockid: realtime }
  switches: { <<: *timed, event: dummy:u, track: [context_switch], clockid: tai }
  backward: { <<: *timed, event: minor-faults:u, period: 1, clockid: realtime, overwrite: true }

workload:
  - map: { name: cell, size: 1 page }
  - store: cell
  - sleep: 1ms
  - spin: { for: 5ms }

expect:
  - { records: { event: [stores, switches, backward] }, each: event, groups: 3, all: { time: start..end } }
  - { records: { event: timer, time: { not: start..end } }, count: 0 }
