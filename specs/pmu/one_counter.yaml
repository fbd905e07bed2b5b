about: Events that fit only one counter take turns at it, and cannot be in one group.
requires: [pebs] # `pebs` limits this spec to Intel PMUs

events:
  # This encoding selects the fixed counter for reference cycles.
  first: &reference { event: "cpu/event=0,umask=3/u", read: [time_enabled, time_running] }
  second: *reference
  sibling: { <<: *reference, group: first, fails: EINVAL }
  free: { event: "branches:u", read: [time_enabled, time_running] }

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # events rotate each tick, which is at most 10 ms

expect:
  - counter: { event: [first, second] }
    all: { value: "> 0", time_running: "< time_enabled" }
    sum: { time_running: "<= 105% * first.time_enabled" }
  - counter: free
    is: { value: "> 0" }

snapshot: none
