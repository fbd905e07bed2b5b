about: When the period field is sampled, a software event samples every fault and reports a period of 1 for each.

events:
  faults: { event: minor-faults:u, period: 10, sample: [addr, period] }

workload:
  - map: { name: heap, size: 12 pages }
  - touch: heap

expect:
  - { samples: faults, count: 12, all: { period: 1 }, sum: { period: faults.value } }
