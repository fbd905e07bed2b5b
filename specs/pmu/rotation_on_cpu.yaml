about: A CPU's events take turns at a counter, as a task's do.
requires: [pebs] # `pebs` limits this spec to Intel PMUs
alone: true

events:
  # This encoding selects the fixed counter for reference cycles.
  first: &reference { event: "cpu/event=0,umask=3/u", target: { cpus: [0] }, read: [time_enabled, time_running] }
  second: *reference

setup:
  - migrate: 0

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # events rotate each tick, which is at most 10 ms

expect:
  - counter: { event: [first, second] }
    all: { time_running: { all_of: ["> 0", "< time_enabled"] } }

snapshot: none
