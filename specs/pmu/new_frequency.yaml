about: PERF_EVENT_IOC_PERIOD does not apply the PMU's minimum period to a frequency.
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
  on:
    kernel: >-
      <5.4.291 || >=5.5, <5.10.235 || >=5.11, <5.15.179 || >=5.16, <6.1.130 || >=6.2, <6.6.81 ||
      >=6.7, <6.12.18 || >=6.13, <6.13.6
  step: period
  errno: EINVAL
