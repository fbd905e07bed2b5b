about: A reader that waits for POLLRDNORM alone is woken by data.
links:
  - "https://git.kernel.org/torvalds/c/c96fff391c09"

matrix:
  wait:
    poll: { how: { mask: 0x40 }, steps: [] }
    epoll: { how: { via: epoll, timeout: 1s }, steps: [watch: { event: faults, mask: 0x40 }] }

events:
  faults: { event: minor-faults:u, period: 1, ring: { pages: 1, drain: manual, wakeup_events: 1 } }

workload:
  - map: { name: heap, size: 4K }
  - $wait.steps
  - store: heap
  - poll: { <<: $wait.how, event: faults }

expect:
  - { polls: faults, is: { revents: 0x40 } }

known_bug:
  link: "https://git.kernel.org/torvalds/c/c96fff391c09"
  on:
    kernel: >-
      <5.4.292 || >=5.5, <5.10.236 || >=5.11, <5.15.180 || >=5.16, <6.1.134 || >=6.2, <6.6.87 ||
      >=6.7, <6.12.23 || >=6.13, <6.13.11 || >=6.14, <6.14.2
  expect:
    - { polls: faults, is: { revents: 0 } }

snapshot: none
