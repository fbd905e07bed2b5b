about: perf_event_max_sample_rate refuses 0 and negative numbers, and stays as it was.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Enforce+1+as+lower+limit+for+perf_event_max_sample_rate"
hazardous_before: ["3.13"]
requires: [host_changes]

sysctl: { perf_event_max_sample_rate: 1000 }

events:
  at_limit: { event: minor-faults:u, freq: 1000 }
  above: { event: minor-faults:u, freq: 1001, fails: EINVAL }

workload:
  - syscall: { call: openat, args: [-100, text: /proc/sys/kernel/perf_event_max_sample_rate, 2], name: rate }
  - syscall: { call: pwrite64, args: [result: rate, text: "0", 1, 0], fails: EINVAL }
  - syscall: { call: pwrite64, args: [result: rate, text: "-1", 2, 0], fails: EINVAL }
  - open: { events: [at_limit, above] }
