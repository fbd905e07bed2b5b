about: A sample has no room for a callchain that only another event on the same fault asked for.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Check+sample_type+in+perf_sample_save_callchain"

definitions:
  - &faults { event: minor-faults:u, period: 1 }

events:
  before: { <<: *faults, sample: [addr] }
  asks: { <<: *faults, sample: [callchain], exclude_callchain_kernel: true }
  after: { <<: *faults, sample: [addr] }

workload:
  - map: { name: heap, size: 1 page }
  - store: heap

expect:
  - { samples: { event: [before, after] }, count: 2, all: { length: 16, addr: heap+0 } }
  - { samples: asks, is: { callchain: [USER, store, enter] } }

known_bug:
  bug: software-events-share-sample
  expect:
    - { samples: { event: [before, after] }, count: 2, all: { length: [16, 48], addr: heap+0 } }
    - { samples: { event: [before, after], length: 48 }, is: { unknown: present } }

snapshot: none
