about: A multiplexed count, scaled by time_enabled / time_running, is close to the count of an identical pinned event.
requires: [x86_64] # x86-64 CPUs have at most ten general-purpose counters

events:
  pinned: { event: "branches:uD", start: disabled }
  shared: { event: "branches:u", copies: 30, read: [time_enabled, time_running], start: disabled }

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
      value: 70% * 30 * pinned.value * time_running / time_enabled..130% * 30 * pinned.value * time_running / time_enabled

snapshot: none
