about: In frequency mode each kind of event samples its first occurrence, and counts every one across ticks.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Handle+stopped+state+with+tracepoints"

matrix:
  kind:
    fault: minor-faults:u
    breakpoint: "mem:cell/8:w:u"
    tracepoint: "syscalls:sys_enter_getppid"
    uprobe: "uprobe:alpha"

events:
  hits: { event: $kind, freq: 100, sample: [period] }

# Each tick stops and restarts the event, and at some ticks the count has not changed.
workload:
  - [map: { name: heap, size: 1 page }, map: { name: cell, size: 1 page, populate: true }]
  - repeat: { times: 12, steps: &hit [store: heap, advise: { region: heap, advice: dontneed }, store: cell, call: alpha, syscall: getppid, spin: { for: 1ms }] }
  - spin: { for: 12ms }
  - *hit

expect:
  - { samples: hits, first: { period: 1 } }
  - { counter: hits, is: { value: 13 } }
