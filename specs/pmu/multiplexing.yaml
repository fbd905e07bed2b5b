about: More events than counters take turns, while a pinned one keeps its counter.

# Arm CPUs have up to 31 counters, and not all of them count branches. x86-64 CPUs have at most ten.
per_arch:
  x86_64: { event: "branches:u" }
  aarch64: { event: "instructions:u", copies: 3 }

events:
  pinned: { event: "instructions:uD", read: [time_enabled, time_running] }
  a: &flexible { <<: $arch, read: [time_enabled, time_running] }
  b: *flexible
  c: *flexible
  d: *flexible
  e: *flexible
  f: *flexible
  g: *flexible
  h: *flexible
  i: *flexible
  j: *flexible
  k: *flexible
  l: *flexible

workload:
  - repeat: { times: 20, steps: [spin: { for: 10ms }] } # events rotate each tick, which is at most 10 ms

expect:
  - counter: pinned
    is: { time_running: time_enabled }
  - counter: { event: { not: pinned } }
    count: 12
    all: { value: "> 0", time_running: 1..time_enabled }
    any: { time_running: "< time_enabled" }
