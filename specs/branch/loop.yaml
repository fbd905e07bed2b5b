about: A branch stack taken in a loop holds the loop's own branch.
requires: [branch_stack]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [ip, branch_stack], branch_sample_type: [any, user] }

workload:
  - spin: { loops: 5_000_000 }
  - spin: { for: 40ms }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 10"
    share: { of: { branches.from: { contains: spin }, branches.to: { contains: spin } }, is: ">= 90%" }

snapshot: none # no recording exists to take one from
