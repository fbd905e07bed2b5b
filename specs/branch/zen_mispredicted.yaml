about: On AMD, a branch stack marks a mispredicted branch as such and not as predicted, and the usual branch as on the correct path.
requires: [branch_stack, zen]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [ip, branch_stack], branch_sample_type: [any, user] }

workload:
  - zigzag: { loops: 10_000_000 }

expect:
  - samples: { event: cycles, ip: zigzag }
    any: { branches.mispred: { contains: true }, branches.predicted: { contains: false } }
    share: { of: { branches.spec: { contains: 2 }, branches.mispred: { contains: false } }, is: ">= 50%" }

snapshot: none
