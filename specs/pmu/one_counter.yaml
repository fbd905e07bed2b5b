about: Events that fit only one counter take turns at it, and cannot be in one group.
requires: [pebs] # so the PMU is Intel's

events:
  # This code stands for the fixed counter of reference cycles.
  first: &reference { event: "cpu/event=0,umask=3/u", read: [time_enabled, time_running] }
  second: *reference
  sibling: { <<: *reference, group: first, fails: EINVAL }
  free: { event: "branches:u", read: [time_enabled, time_running] }

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # a turn lasts a tick, which is at most 10 ms

expect:
  - counter: { event: [first, second] }
    all: { value: "> 0", time_running: "< time_enabled" }
    sum: { time_running: "<= 105% * first.time_enabled" }
  - counter: free
    is: { value: "> 0" }

snapshot: none
