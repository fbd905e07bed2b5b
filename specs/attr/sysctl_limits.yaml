about: The limits on frequency and callchain depth follow their sysctls.

sysctl: { perf_event_max_sample_rate: 1234, perf_event_max_stack: 20 }

definitions: [&quiet { event: minor-faults:u, start: disabled, ring: none }]

events:
  highest: { <<: *quiet, freq: 1234 }
  too_high: { <<: *quiet, freq: 1235, fails: EINVAL }
  deepest: { <<: *quiet, sample: [callchain], sample_max_stack: 20 }
  too_deep: { <<: *quiet, sample: [callchain], sample_max_stack: 21, fails: EOVERFLOW }
