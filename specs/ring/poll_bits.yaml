about: A wakeup is POLLIN and POLLRDNORM, and neither POLLPRI nor POLLOUT.
links:
  - "https://git.kernel.org/torvalds/c/c96fff391c09"

events:
  faults: { event: minor-faults:u, period: 1, ring: { pages: 1, drain: manual, wakeup_events: 1 } }

workload:
  - map: { name: heap, size: 1 page }
  - poll: { event: faults, mask: 0x47 } # POLLIN, POLLRDNORM, POLLPRI and POLLOUT
  - store: heap
  - poll: { event: faults, mask: 0x47 }

expect:
  - { polls: faults, sequence: [revents: 0, revents: 0x41] }

snapshot: none

known_bug:
  bug: poll-omits-rdnorm
  expect:
    - { polls: faults, sequence: [revents: 0, revents: 1] }
