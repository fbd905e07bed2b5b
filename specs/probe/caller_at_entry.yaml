about: The callchain of a probe on a function's first instruction has the direct caller, though the frame is not yet made.
links:
  - "https://git.kernel.org/torvalds/c/cfa7f3d2c526"

per_arch:
  x86_64: { bug: uprobe-callchain-skips-caller }
  aarch64: { bug: arm64-uprobe-callchain-skips-caller }

events:
  calls: { event: "uprobe:alpha:u", period: 1, sample: [callchain] }

workload:
  - call: { function: alpha, depth: 2 }

expect:
  - { samples: calls, is: { callchain: [USER, alpha+0, frame2, frame1, enter] } }

known_bug:
  bug: $arch.bug
  expect:
    - { samples: calls, is: { callchain: [USER, alpha+0, frame1, enter] } }
