about: A tracepoint hit that adds several periods to the count at once gives several samples.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+software+counters+for+fast+moving+event+sources"
sysctl: { perf_event_max_sample_rate: 100000 }

events:
  hits: { event: sched:sched_stat_runtime, period: 1, sample: [period] }
  slices: { event: sched:sched_stat_runtime, period: 20000, ring: 16 }

workload:
  - spin: { for: 1ms }
  - sleep: 100us

expect:
  - { samples: hits, name: each_hit }
  - { samples: slices, count: "> each_hit.count" }

snapshot: none
