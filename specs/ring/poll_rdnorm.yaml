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
  - map: { name: heap, size: 1 page }
  - $wait.steps
  - store: heap
  - poll: { <<: $wait.how, event: faults }

expect:
  - { polls: faults, is: { revents: 0x40 } }

known_bug:
  bug: poll-omits-rdnorm
  expect:
    - { polls: faults, is: { revents: 0 } }

snapshot: none
