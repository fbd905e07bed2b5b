about: A branch stack holds nothing of the task that ran before.
requires: [branch_stack]
alone: true

matrix:
  follows:
    cpu: { target: { cpus: [0] }, inherit: false }
    family: { target: { task: main, cpus: [0] }, inherit: true }

events:
  branches:
    event: branches:u
    period: 211
    target: $follows.target
    inherit: $follows.inherit
    sample: [tid, branch_stack]
    branch_sample_type: [any_call, user] # calls are rare, so an old entry would stay for long
    ring: { pages: 1024 }
    may_lose: true # other tasks on the CPU are sampled too

setup:
  - migrate: 0

workload:
  - fork:
      name: child
      steps: [repeat: { times: 20, steps: [await: ping, call: alpha, post: pong] }]
  - repeat: { times: 20, steps: [post: ping, await: pong, spin: { loops: 300 }] }

expect:
  - samples: { event: branches, task: main }
    none: { branches.to: { contains: alpha } }

snapshot: none
