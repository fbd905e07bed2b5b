about: In frequency mode, PERIOD takes a frequency, from 1 up to perf_event_max_sample_rate.
links: [https://git.kernel.org/torvalds/c/0d3984415054]

sysctl: { perf_event_max_sample_rate: 5000 }

events:
  faults: { event: minor-faults:u, freq: 100, start: disabled }
  by_period: { event: minor-faults:u, period: 100, start: disabled }

workload:
  - period: { event: faults, value: 1 }
  - period: { event: faults, value: 5000 }
  - period: { event: faults, value: 5001, fails: EINVAL }
  - period: { event: faults, value: 0, fails: EINVAL }
  - period: { event: by_period, value: 5001 }
