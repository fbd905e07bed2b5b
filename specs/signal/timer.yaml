about: A timer's overflows keep sending signals, and there are never more signals than samples.

matrix:
  timer:
    cpu_clock: { event: cpu-clock:u, period: 1_000_000 }
    task_clock: { event: task-clock:u, freq: 1000 }

events:
  timer: { <<: $timer, sample: [ip], signal: SIGRT }

workload:
  - repeat: { times: 5000, until: { signals: 3 }, steps: [spin: { for: 1ms }] }
  - disable: timer

expect:
  - { samples: timer, name: taken, count: ">= 3" }
  # Two overflows in one slow interrupt share a signal.
  - { signals: timer, count: 3..taken.count, all: { code: POLL_IN } }
