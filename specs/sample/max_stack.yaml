about: sample_max_stack keeps that many of the innermost frames, not counting the context marker.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf+core%3A+Separate+accounting+of+contexts+and+real+addresses+in+a+stack+trace"

matrix:
  limit:
    1: { frames: 1, chain: [store] }
    4: { frames: 4, chain: [store, frame3, frame2, frame1] }
    5: { frames: 5, chain: [store, frame3, frame2, frame1, enter] }

events:
  limited: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [callchain], sample_max_stack: $limit.frames }
  other: { event: page-faults:u, period: 1, exclude_callchain_kernel: true, sample: [callchain], sample_max_stack: 2 }

workload:
  - map: { name: heap, size: 2 pages }
  - store: { region: heap, depth: 3, times: 2, stride: 1 page }

expect:
  - { samples: limited, count: 2, all: { callchain: [USER, $limit.chain] } }
  - { samples: other, count: 2, all: { callchain: [USER, store, frame3] } }

snapshot: none
