about: A pending uretprobe hides no caller from a callchain.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Cuprobes%3A+fix+user+stack+traces+in+the+presence+of+pending+uretprobes"

events:
  returns: "uretprobe:frame2"
  faults: { event: minor-faults:u, period: 1, sample: [addr, callchain], exclude_callchain_kernel: true }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, depth: 2 }

expect:
  - { samples: { addr: heap }, is: { callchain: [USER, store, frame2, frame1, enter] } }
  - { counter: returns, is: { value: 1 } }

snapshot: none

known_bug:
  bug: uretprobe-hides-caller
  expect:
    - { samples: { addr: heap }, is: { callchain: [USER, store, frame2, { not: frame1 }, enter] } }
