about: The PERIOD ioctl works only on a sampling event, and refuses 0 and any value with the highest bit set.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+incorrect+copy_from_user%28%29+usage"
  - https://git.kernel.org/torvalds/c/913a90bc5a3a
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fioctl%3A+Add+check+for+the+sample_period+value"
hazardous_before: ["5.5"]

events:
  faults: { event: minor-faults:u, period: 2, sample: [addr], start: disabled }
  huge: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }
  counting: minor-faults:u

workload:
  - map: { name: heap, size: 4 pages }
  - period: { event: counting, value: 1, fails: EINVAL }
  - period: { event: faults, value: 0, fails: EINVAL }
  - period: { event: faults, value: 0x8000000000000000, fails: EINVAL }
  - ioctl: { event: faults, request: PERIOD, arg: 0, fails: EFAULT }
  - period: { event: huge, value: 0x7fffffffffffffff }
  # Truncated to 32 bits, this period would be 1.
  - period: { event: huge, value: 0x100000001 }
  - enable: faults
  - enable: huge
  - touch: heap

expect:
  - samples: faults
    sequence: [{ addr: heap+1 page }, { addr: heap+3 pages }]
  - { samples: huge, count: 0 }
