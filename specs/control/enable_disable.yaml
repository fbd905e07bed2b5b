about: An event counts and samples only while it is enabled, and neither call nests.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 24K }
  - store: heap
  - enable: faults
  - enable: faults
  - store: heap+4K
  - disable: faults
  - store: heap+8K
  - disable: faults
  - sleep: 1ms
  - store: heap+12K
  - enable: faults
  - touch: heap+16K

expect:
  - samples: faults
    sequence: [{ addr: heap+4K }, { addr: heap+16K }, { addr: heap+20K }]
  - counter: faults
    is: { value: 3 }
