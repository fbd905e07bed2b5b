about: The PERIOD ioctl on a disabled event discards the progress through the old period, and the new period applies once the event is enabled.

events:
  faults: { event: minor-faults:u, period: 10, sample: [addr] }

workload:
  - map: { name: heap, size: 19 pages }
  - touch: { region: heap, size: 2 pages }
  - disable: faults
  - period: { event: faults, value: 3 }
  - enable: faults
  - touch: { region: heap, size: 9 pages }
  - disable: faults
  - period: { event: faults, value: 5 }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+4 pages }, { addr: heap+7 pages }, { addr: heap+13 pages }, { addr: heap+18 pages }]
  - counter: faults
    is: { value: 19 }
