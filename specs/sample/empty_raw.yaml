about: An event that has no payload gives an empty, well-formed raw field, and the next field is in its place.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+raw+event+processing"

matrix:
  source:
    timer: { event: cpu-clock:u, period: 200000, step: { repeat: { times: 10, steps: [spin: { for: 1ms }] } } }
    breakpoint: { event: mem:alpha:x:u, period: 1, step: { call: { function: alpha, times: 3 } } }

events:
  source: { event: $source.event, period: $source.period, sample: [ip, raw, regs_user], sample_regs_user: [pc] }

workload:
  - $source.step

expect:
  - { samples: source, all: { length: 40, raw: "00000000", regs_user.pc: ip } }

snapshot: none
