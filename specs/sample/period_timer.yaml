about: A timer's samples report the period that was requested, or the period that corresponds to its frequency.

matrix:
  rate:
    period: { event: cpu-clock, ask: { period: 300007 }, is: 300007 }
    task_period: { event: task-clock, ask: { period: 400009 }, is: 400009 }
    freq: { event: cpu-clock, ask: { freq: 1000 }, is: 1000000 }

events:
  timer: { <<: $rate.ask, event: "$rate.event:u", sample: [ip, tid, addr, period] }

workload:
  - repeat: { times: 15, steps: [spin: { for: 1ms }] } # one stall of a virtual CPU can use up a long spin

expect:
  - { samples: timer, all: { period: $rate.is, task: main, cpumode: user, addr: 0 } }

snapshot: none
