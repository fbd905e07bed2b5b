about: A timer that stays below the allowed rate is never throttled, though it takes many ticks' worth of samples.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+broken+interrupt+rate+throttling"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+throttle+logic"

sysctl: { perf_event_max_sample_rate: 4000 }

matrix:
  path:
    task: {}
    cpu: { target: { cpus: [0] } }

setup:
  - migrate: 0
  - fork: { name: bystander, steps: [await: done] }

events:
  timer: { <<: $path, event: cpu-clock, period: 1_000_000, signal: SIGRT }
  # Any event in frequency mode keeps the tick running on CPUs that would otherwise be tickless.
  ticks: { event: minor-faults:u, freq: 1, target: { task: bystander } }

workload:
  - repeat: { times: 5000, until: { signals: 50 }, steps: [spin: { for: 1ms }] }
  - post: done

expect:
  - { samples: timer, count: ">= 50" }
  - { records: { type: [THROTTLE, UNTHROTTLE] }, count: 0 }
