about: A ring of 1,024 pages can be mapped and used.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+impossible+ring-buffer+sizes+warning"
hazardous_before: ["5.1"]

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 1024 }

workload:
  - map: { name: heap, size: 1 page }
  - store: heap

expect:
  - { page: faults, is: { data_size: 1024 pages } }
  - { samples: faults, is: { addr: heap+0 } }

snapshot: none
