about: Two events of one unit take turns at it, and both get samples.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  first: &sampled { event: "${unit}//", period: 200_000, sample: [ip], read: [time_enabled, time_running] }
  second: *sampled

workload:
  - repeat: { times: 12, steps: [zigzag: { for: 5ms }] } # events rotate each tick, which is at most 10 ms
  - prctl: disable

expect:
  - counter: { event: [first, second] }
    all: { time_running: "< time_enabled" }
    sum: { time_running: "<= 101% * end.elapsed" }
  - samples: first
  - samples: second
