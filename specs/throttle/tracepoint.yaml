about: A tracepoint whose hits each add many periods is throttled, writes nothing until it is unthrottled, and then samples again.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Handle+stopped+state+with+tracepoints"

sysctl: { perf_event_max_sample_rate: 100 }

setup: [migrate: 0]

# Each hit is worth thousands of samples.
events:
  runtime: { event: sched:sched_stat_runtime, period: 1 }

workload:
  - repeat: { times: 4, steps: [spin: { for: 500us }, yield, spin: { for: 500us }, sleep: 100us] }

expect:
  - { records: THROTTLE, name: throttles, count: ">= 4" }
  - { records: { type: [THROTTLE, UNTHROTTLE] }, following: { u32@0: "!= previous.u32@0" } }
  - { samples: runtime, count: throttles.count..2 * throttles.count + 2 }
