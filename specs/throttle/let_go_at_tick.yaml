about: A throttled timer is unthrottled at a later tick and samples again, and THROTTLE and UNTHROTTLE records alternate.

sysctl: { perf_event_max_sample_rate: 100 }
unpreempted: true # being scheduled in also unthrottles an event

matrix:
  timer:
    cpu-clock: { event: cpu-clock, period: 200_000 }
    task-clock: { event: task-clock, period: 200_000 }
    pinned: { event: cpu-clock:D, period: 200_000 }
    cpu: { event: cpu-clock, period: 200_000, target: { cpus: [1] } }

setup: [migrate: 1]

events:
  timer: { <<: $timer, ring: 4 }

# The loop lasts five ticks at the lowest tick rate. It does not wait for signals, because on PREEMPT_RT each signal
# causes a preemption.
workload:
  - repeat: { times: 50, steps: [spin: { for: 1ms }] }

expect:
  - { samples: timer, count: ">= 4" }
  - records: { type: [THROTTLE, UNTHROTTLE] }
    first: { type: THROTTLE }
    any: { type: UNTHROTTLE }
    following: { u32@0: "!= previous.u32@0" }
