about: A period may use every bit but the highest.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Limit+perf_event_attr%3A%3Asample_period+to+63+bits"]
hazardous_before: ["3.15"]

events:
  above_32_bits: { event: minor-faults:u, period: 0x100000001 }
  second_highest: { event: minor-faults:u, period: 0x4000000000000000 }
  largest: { event: minor-faults:u, period: 0x7fffffffffffffff }
  one_more: { event: minor-faults:u, period: 0x8000000000000000, fails: EINVAL }
  all_ones: { event: minor-faults:u, period: 0xffffffffffffffff, fails: EINVAL }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - counter: {}
    count: 3
    all: { value: 3 }
  - samples: {}
    count: 0
