about: With the period field, a software event samples every fault and gives each its own weight of 1.

events:
  faults: { event: minor-faults:u, period: 10, sample: [addr, period] }

workload:
  - map: { name: heap, size: 48K }
  - touch: heap

expect:
  - { samples: faults, count: 12, all: { period: 1 }, sum: { period: faults.value } }
