about: A timer samples only in the mode that it does not exclude.

events:
  in_user: { event: task-clock:u, period: 300_000, sample: [ip] }
  in_kernel: { event: cpu-clock:k, period: 300_000, sample: [ip] }

workload:
  - repeat: { times: 10, steps: [spin: { for: 1ms }] }

expect:
  - samples: in_user
    all: { cpumode: user }
  - samples: { event: in_kernel, cpumode: user }
    count: 0
