about: In frequency mode a period that is far too long shrinks at each tick, without waiting for a sample.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Reimplement+frequency+driven+sampling"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+signed+comparison+in+perf_adjust_period%28%29"

matrix:
  path:
    task: {}
    pinned: { pinned: true }
    cpu: { target: { cpus: [0] } }

definitions:
  # These steps reveal the current period. Scheduling the event in makes samples report that period, and the PERIOD
  # ioctl makes the next store take a sample.
  - &probe [disable: stores, enable: stores, period: { event: stores, value: 1000 }]

setup: [migrate: 0, map: { name: cell, size: 1 page, populate: true }]

events:
  stores: { event: "mem:cell/8:w:u", <<: $path, freq: 10, sample: [period] }

# The burst of stores makes the period very long. A sample that follows a long sleep does not adjust the period. Each
# probe is tried three times, because a preemption just after the PERIOD ioctl starts a full period.
workload:
  - [store: { region: cell, times: 8 }, mark: early]
  - repeat: { times: 3, steps: [sleep: 21ms, *probe, store: cell] }
  - mark: slow
  - repeat: { times: 40, steps: [spin: { for: 1ms }, store: cell] }
  - mark: late
  - repeat: { times: 3, steps: [*probe, store: cell] }

expect:
  - { samples: stores, between: [early, slow], name: long, last: { period: "> 100" } }
  - { samples: stores, between: [late, end], first: { period: "< long.last.period" } }
