about: Once an inherited breakpoint is closed, its copies in live children are gone and their slots are free.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Synchronously+clean+up+child+events"]
requires: [x86_64]
keep_contexts: true
hazardous_before: ["4.5"]

events:
  filling: { event: "mem:alpha:x:u", inherit: true, copies: 4 }
  refused: { event: "mem:beta:x:u", target: { task: child }, fails: ENOSPC }
  fresh: { event: "mem:beta:x:u", target: { task: child }, copies: 4 }

workload:
  - fork: { name: child, steps: [await: go, call: beta] }
  - open: refused
  - close: filling
  - open: fresh
  - post: go

expect:
  - { counter: fresh, is: { value: 4 } }
