about: PERF_EVENT_IOC_PERIOD refuses a period that is too short, or is not a multiple of 16.
requires: [hardware, ibs, "linux:6.15"]

matrix:
  unit:
    ibs_op: { event: ibs_op//, least: 144, below: 128 }
    ibs_fetch: { event: ibs_fetch//, least: 16, below: 15 }

events:
  sampled: { event: $unit.event, period: 200_000, start: disabled }
  by_frequency: { event: $unit.event, freq: 500, start: disabled }

workload:
  - period: { event: sampled, value: 200_008, fails: EINVAL }
  - period: { event: sampled, value: $unit.below, fails: EINVAL }
  - period: { event: sampled, value: $unit.least }
  - period: { event: by_frequency, value: 7 }
