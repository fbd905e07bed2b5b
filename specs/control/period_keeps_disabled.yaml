about: The PERIOD ioctl does not enable a disabled event, and changes neither its count nor its REFRESH limit.

events:
  faults: { event: minor-faults:u, period: 100, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 12 pages }
  - refresh: { event: faults, count: 2 }
  - store: heap
  - disable: faults
  - period: { event: faults, value: 2 }
  - touch: { region: heap, size: 4 pages }
  - enable: faults
  - touch: heap

expect:
  - { samples: faults, sequence: [addr: heap+5 pages, addr: heap+7 pages] }
  - { counter: faults, is: { value: 5 } }
