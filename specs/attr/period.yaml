about: A period may use every bit but the highest.

events:
  above_32_bits: { event: minor-faults:u, period: 0x100000001 }
  second_highest: { event: minor-faults:u, period: 0x4000000000000000 }
  largest: { event: minor-faults:u, period: 0x7fffffffffffffff }
  one_more: { event: minor-faults:u, period: 0x8000000000000000, fails: EINVAL }
  all_ones: { event: minor-faults:u, period: 0xffffffffffffffff, fails: EINVAL }

workload:
  - map: { name: heap, size: 12K }
  - touch: heap

expect:
  - counter: {}
    count: 3
    all: { value: 3 }
  - samples: {}
    count: 0
