about: On AMD, the second counter of a pair is not given to another event, and is free again when the pair has gone.
requires: [hardware, zen, free_cycle_counter]

# Event 3 counts floating-point operations, of which one cycle can have more than a single counter takes.
events:
  pair: "cpu/event=3,umask=0xf/u"
  a: &single { event: "branches:u", read: [time_enabled, time_running] }
  b: *single
  c: *single
  d: *single
  e: &later { <<: *single, start: disabled }
  f: *later

workload:
  - spin: { loops: 2_000_000 }
  - disable: pair
  - spin: { loops: 2_000_000 }
  - enable: e
  - enable: f
  - spin: { loops: 2_000_000 }
  - prctl: disable

expect:
  - counter: { event: [a, b, c, d] }
    all: { value: { all_of: [">= 99% * 6_000_000", 95% * d.value..105% * d.value] }, time_running: time_enabled }
  - counter: { event: [e, f] }
    all: { value: ">= 99% * 2_000_000", time_running: time_enabled }

snapshot: none
