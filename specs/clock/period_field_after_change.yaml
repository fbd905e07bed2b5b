about: After the PERIOD ioctl, a timer's samples report the new period.

matrix:
  clock: [cpu-clock, task-clock]

events:
  timer: { event: $clock, period: 10_000_000_000, ring: 4, sample: [period], signal: SIGRT }

workload:
  - period: { event: timer, value: 1_000_000 }
  - repeat: { times: 500, until: { signals: 3 }, steps: [spin: { for: 500us }] }

expect:
  - { samples: timer, last: { period: 1ms } }

# Samples report a copy of the period that only the open sets.
known_bug:
  link: "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Initialize+data.period+in+perf_swevent_hrtimer%28%29"
  on: { kernel: ">=3.0" }
  expect:
    - { samples: timer, last: { period: 10s } }
