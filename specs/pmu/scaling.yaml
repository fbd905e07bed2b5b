about: A multiplexed count, scaled by time_enabled / time_running, is close to the count of an identical pinned event.

# Arm CPUs have up to 31 counters, and not all of them count branches. x86-64 CPUs have at most ten.
per_arch:
  x86_64: { event: branches, copies: 30 }
  aarch64: { event: instructions, copies: 70 }

events:
  pinned: { event: "${arch.event}:uD", start: disabled }
  shared: { event: "${arch.event}:u", copies: $arch.copies, read: [time_enabled, time_running], start: disabled }

workload:
  - enable: shared
  - enable: pinned
  - spin: { for: 150ms }
  - prctl: disable

expect:
  # The values are summed over all the copies, so it does not matter how much counter time any one copy got.
  - counter: shared
    is:
      time_running: "< time_enabled / 2"
      value: 70% * $arch.copies * pinned.value * time_running / time_enabled..130% * $arch.copies * pinned.value * time_running / time_enabled

snapshot: none
