about: PERF_EVENT_IOC_PERIOD does not hold a frequency to the PMU's least period.
requires: [pebs]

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
  link: https://git.kernel.org/torvalds/c/0d3984415054
  on: { kernel: "<6.1.130 || >=6.2, <6.12.18 || >=6.13, <6.14" }
  errno: EINVAL
