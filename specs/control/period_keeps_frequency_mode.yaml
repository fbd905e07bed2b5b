about: In frequency mode, the PERIOD ioctl does not treat its value as a period, so the next occurrence is still sampled.

events:
  faults: { event: minor-faults:u, freq: 10, sample: [addr, period], start: disabled }

workload:
  - map: { name: heap, size: 1 page }
  - period: { event: faults, value: 100 }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    is: { addr: heap+0, period: 1 }
