about: The PERIOD ioctl on a disabled event discards the progress through the old period, and the new period applies once the event is enabled.

events:
  faults: { event: minor-faults:u, period: 10, sample: [addr] }

workload:
  - map: { name: heap, size: 76K }
  - touch: { region: heap, size: 8K }
  - disable: faults
  - period: { event: faults, value: 3 }
  - enable: faults
  - touch: { region: heap, size: 36K }
  - disable: faults
  - period: { event: faults, value: 5 }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+16K }, { addr: heap+28K }, { addr: heap+52K }, { addr: heap+72K }]
  - counter: faults
    is: { value: 19 }
