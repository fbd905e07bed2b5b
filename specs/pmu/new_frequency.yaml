about: PERF_EVENT_IOC_PERIOD does not apply the PMU's minimum period to a frequency.
requires: [hardware, x86_64]

events:
  precise: { event: "instructions:uP", freq: 500, sample: [ip] } # some CPUs want a period of 128 or more

workload:
  - period: { event: precise, value: 10 }
  - spin: { loops: 2_000_000 }

expect:
  - counter: precise
    is: { value: "> 0" }

snapshot: { counter: precise }

known_bug:
  bug: low-frequency-refused
  step: period
  errno: EINVAL
