about: Once an inherited breakpoint is closed, its copies in live children are gone and their slots are free.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Synchronously+clean+up+child+events"]
requires: [four_watchpoints]
use: ../breakpoint/shared.yaml
per_arch: $rivals
keep_contexts: true
hazardous_before: ["4.5"]

setup: [map: { name: cell, size: 1 page }]

events:
  filling: { event: $arch.first, inherit: true, copies: 4 }
  refused: { event: $arch.second, target: { task: child }, fails: ENOSPC }
  fresh: { event: $arch.second, target: { task: child }, copies: 4 }

workload:
  - fork: { name: child, steps: [await: go, $arch.hit_second] }
  - open: refused
  - close: filling
  - open: fresh
  - post: go

expect:
  - { counter: fresh, is: { value: 4 } }
