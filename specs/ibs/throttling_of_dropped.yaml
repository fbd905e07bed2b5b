about: The interrupts for samples that the software filter drops also count towards throttling.
requires: [hardware, ibs, ibs_mode_filter]
sysctl: { perf_event_max_sample_rate: 1000 }

events:
  sampled: { event: ibs_op/swfilt/k, period: 50_000, sample: [ip] }

workload:
  - spin: { loops: 5_000_000 }
  - spin: { for: 150ms }

expect:
  - records: THROTTLE
    count: ">= 2"

known_bug:
  bug: ibs-dropped-not-throttled
  expect:
    - records: THROTTLE
      count: 0..1
