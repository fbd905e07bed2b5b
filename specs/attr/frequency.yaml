about: A frequency may be as high as perf_event_max_sample_rate and no higher, while a period may be.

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
