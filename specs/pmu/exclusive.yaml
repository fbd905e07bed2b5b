about: An exclusive event and a plain one take turns, though there are counters for both.
since: "5.10"

# Not all Arm CPUs count branches.
per_arch:
  x86_64: branches
  aarch64: cycles

events:
  sole: { event: "${arch}:ue", read: [time_enabled, time_running] }
  plain: { event: "instructions:u", read: [time_enabled, time_running] }

workload:
  - repeat: { times: 12, steps: [spin: { for: 5ms }] } # events rotate each tick, which is at most 10 ms
  - prctl: disable

expect:
  - counter: { event: [sole, plain] }
    all: { value: "> 0", time_running: "< time_enabled" }
    sum: { time_running: "<= 101% * end.elapsed" }

snapshot: none
