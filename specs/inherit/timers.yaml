about: A child's copy of a timer samples that child, at the period or the frequency that was asked for.
keep_contexts: true

matrix:
  timer:
    cpu_clock: { event: cpu-clock:u, freq: 2000 }
    task_clock: { event: task-clock:u, period: 500_000 }

events:
  timer: { <<: $timer, inherit: true, sample: [tid, period] }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - fork: { name: child, steps: [repeat: { times: 20, steps: [spin: { for: 1ms }] }] }

expect:
  - { samples: { task: child }, all: { period: 500us } }
