about: A running event whose period is shortened samples within the new period, and does not wait out the old one.
links:
  - https://git.kernel.org/torvalds/c/bad7192b842c
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+PERF_EVENT_IOC_PERIOD+to+force-reset+the+period"

# A period of 1 would not show the bug, because the kernel then samples without checking how much of the period is left.
events:
  faults: { event: minor-faults:u, period: 1000, sample: [addr] }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: { region: heap, size: 2 pages }
  - period: { event: faults, value: 3 }
  - touch: heap

expect:
  - { samples: faults, is: { addr: heap+2 pages..5 pages } }
