about: The PERIOD ioctl does not enable a disabled event, and changes neither its count nor its REFRESH limit.

events:
  faults: { event: minor-faults:u, period: 100, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 48K }
  - refresh: { event: faults, count: 2 }
  - store: heap
  - disable: faults
  - period: { event: faults, value: 2 }
  - touch: { region: heap, size: 16K }
  - enable: faults
  - touch: heap

expect:
  - { samples: faults, sequence: [addr: heap+20K, addr: heap+28K] }
  - { counter: faults, is: { value: 5 } }
