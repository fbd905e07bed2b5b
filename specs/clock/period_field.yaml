about: Every sample of a timer reports the timer's period, including the first, and also for an inherited, sibling or CPU-wide event.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Reset+hwc-%3Elast_period+on+sw+clock+events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Initialize+data.period+in+perf_swevent_hrtimer%28%29"
keep_contexts: true

matrix:
  clock: [cpu-clock, task-clock]
  path:
    inherited: { inherit: true }
    on_cpu: { target: { cpus: [0] } }

setup: [migrate: 0]

events:
  by_period: { <<: $path, event: $clock, period: 1_100_003, sample: [tid, period], ring: 16 }
  by_frequency: { <<: $path, event: $clock, freq: 625, sample: [tid, period], ring: 16, group: by_period }

workload:
  - thread: { name: child, steps: [repeat: { times: 20, steps: [spin: { for: 1ms }] }] }

expect:
  - { samples: by_period, all: { period: 1_100_003 }, any: { task: child } }
  - { samples: by_frequency, all: { period: 1600us }, any: { task: child } }
