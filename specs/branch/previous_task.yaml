about: A CPU-wide branch stack holds nothing of the task that ran before (fixed in 6.12.112).
requires: [branch_stack]
alone: true

events:
  branches:
    event: branches:u
    period: 211
    target: { cpus: [0] }
    sample: [tid, branch_stack]
    branch_sample_type: [any, user]
    ring: { pages: 1024 }

setup:
  - migrate: 0

workload:
  - fork:
      name: child
      steps: [repeat: { times: 500, steps: [await: ping, call: alpha, post: pong] }]
  - repeat: { times: 500, steps: [post: ping, await: pong] }

expect:
  - samples: { event: branches, task: main }
    none: { branches.to: { contains: alpha } }
  - records: LOST
    count: ">= 0" # other tasks on the CPU are sampled too

snapshot: none # no recording exists to take one from
