about: A breakpoint with a period of N samples every Nth hit from the start, across sleeps and however it is attached.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+hw+breakpoints+overflow+period+sampling"
keep_contexts: true
use: ../paths/shared.yaml

matrix:
  target: $every_way

setup:
  - migrate: 0
  - map: { name: cell, size: 1 page, populate: true }

definitions: [&marked { sample: [tid, regs_user], sample_regs_user: [val0] }]

events:
  first: { <<: [$target.keys, *marked], event: "mem:alpha:x:u", period: 3 }
  second: { <<: [$target.keys, *marked], event: "mem:cell/1:w:u", period: 2, group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - $target.inside
        - post: ready
        - await: go
        - repeat:
            times: 2
            steps:
              - call: { function: alpha, times: 2 }
              - store: cell
              - sleep: 100us
              - call: { function: alpha, regs: { val0: 1 } }
              - store: { region: cell, regs: { val0: 2 } }
  - await: ready
  - $target.after
  - post: go

expect:
  - { samples: first, count: 2, all: { task: worker, regs_user.val0: 1 } }
  - { samples: second, count: 2, all: { task: worker, regs_user.val0: 2 } }
