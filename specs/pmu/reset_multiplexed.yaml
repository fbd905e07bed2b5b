about: A reset clears a multiplexed event's count, and neither of its times.

# Arm CPUs have up to 31 counters, and not all of them count branches. x86-64 CPUs have at most ten.
per_arch:
  x86_64: { event: "branches:u", copies: 24 }
  aarch64: { event: "instructions:u", copies: 40 }

events:
  shared: { <<: $arch, read: [time_enabled, time_running] }

workload:
  - spin: { for: 10ms }
  - disable: shared
  - read: { event: shared, name: before }
  - reset: shared

expect:
  - { reads: before, is: { value: "> 0", time_running: "< time_enabled" } }
  - { counter: shared, is: { value: 0, time_enabled: before.time_enabled, time_running: before.time_running } }

snapshot: none
