about: A wakeup is POLLIN and POLLRDNORM, and neither POLLPRI nor POLLOUT.
links:
  - "https://git.kernel.org/torvalds/c/c96fff391c09"

events:
  faults: { event: minor-faults:u, period: 1, ring: { pages: 1, drain: manual, wakeup_events: 1 } }

workload:
  - map: { name: heap, size: 4K }
  - poll: { event: faults, mask: 0x47 } # POLLIN, POLLRDNORM, POLLPRI and POLLOUT
  - store: heap
  - poll: { event: faults, mask: 0x47 }

expect:
  - { polls: faults, sequence: [revents: 0, revents: 0x41] }

snapshot: none

known_bug:
  # "perf/ring_buffer: Allow the EPOLLRDNORM flag for poll"
  link: https://www.kernel.org/pub/linux/kernel/v6.x/ChangeLog-6.12.23
  on:
    kernel: >-
      <5.4.292 || >=5.5, <5.10.236 || >=5.11, <5.15.180 || >=5.16, <6.1.134 || >=6.2, <6.6.87 ||
      >=6.7, <6.12.23 || >=6.13, <6.13.11 || >=6.14, <6.14.2
  expect:
    - { polls: faults, sequence: [revents: 0, revents: 1] }
