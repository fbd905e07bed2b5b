about: A frequency may not exceed perf_event_max_sample_rate, but that limit does not apply to a period.

definitions: [&quiet { event: minor-faults:u, start: disabled, ring: none }]

events:
  zero: { <<: *quiet, freq: 0 }
  lowest: { <<: *quiet, freq: 1 }
  highest: { <<: *quiet, freq: sysctl.perf_event_max_sample_rate }
  one_more: { <<: *quiet, freq: sysctl.perf_event_max_sample_rate + 1, fails: EINVAL }
  above_32_bits: { <<: *quiet, freq: 0x100000001, fails: EINVAL }
  timer: { <<: *quiet, event: cpu-clock:u, freq: sysctl.perf_event_max_sample_rate }
  timer_one_more: { <<: *quiet, event: cpu-clock:u, freq: sysctl.perf_event_max_sample_rate + 1, fails: EINVAL }
  period: { <<: *quiet, period: sysctl.perf_event_max_sample_rate + 1 }
