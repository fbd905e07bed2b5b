about: perf_cpu_time_max_percent takes 0 to 100, and at either end the sample rate cannot be changed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+the+perf_cpu_time_max_percent+check"
requires: [host_changes]

sysctl: { perf_event_max_sample_rate: 1000, perf_cpu_time_max_percent: 30 }

definitions:
  - &set_rate { call: pwrite64, args: [result: rate, text: "2000", 4, 0] }

workload:
  - syscall: { call: openat, args: [-100, text: /proc/sys/kernel/perf_cpu_time_max_percent, 2], name: percent }
  - syscall: { call: openat, args: [-100, text: /proc/sys/kernel/perf_event_max_sample_rate, 2], name: rate }
  - syscall: { call: pwrite64, args: [result: percent, text: "101", 3, 0], fails: EINVAL }
  - syscall: { call: pwrite64, args: [result: percent, text: "-1", 2, 0], fails: EINVAL }
  - syscall: { call: pwrite64, args: [result: percent, text: "100", 3, 0] }
  - syscall: { <<: *set_rate, fails: EINVAL }
  - syscall: { call: pwrite64, args: [result: percent, text: "0", 1, 0] }
  - syscall: { <<: *set_rate, fails: EINVAL }
  - syscall: { call: pwrite64, args: [result: percent, text: "99", 2, 0] }
  - syscall: { <<: *set_rate, name: changed }

expect:
  - { calls: changed, is: { result: 4 } }
