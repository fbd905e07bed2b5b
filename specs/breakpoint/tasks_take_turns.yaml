about: Two tasks that alternate on a CPU each hit only their own breakpoints, while a CPU-wide breakpoint fires for both.

definitions:
  - &calls [call: alpha, call: { function: beta, times: 2 }, call: gamma]

setup:
  - migrate: 0
  - thread: { name: partner, steps: [repeat: { times: 3, steps: [await: go, *calls, post: done] }] }

events:
  mine: { event: "mem:alpha:x:u", period: 1, sample: [tid, ip] }
  theirs: { event: "mem:beta:x:u", period: 1, sample: [tid, ip], target: { task: partner } }
  both: { event: "mem:gamma:x:u", period: 1, sample: [tid], target: { cpus: [0] } }

workload:
  - repeat: { times: 3, steps: [*calls, post: go, await: done] }

expect:
  - { samples: mine, count: 3, all: { task: main, ip: alpha+0 } }
  - { samples: theirs, count: 6, all: { task: partner, ip: beta+0 } }
  - { samples: both, count: 6, cycle: [task: main, task: partner] }
