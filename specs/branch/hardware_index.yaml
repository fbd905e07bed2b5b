about: With hw_index, a branch stack starts with the hardware's index, and its entries follow.
since: "5.7"
requires: [branch_stack]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [ip, branch_stack], branch_sample_type: [any, user, hw_index] }

workload:
  - spin: { loops: 12_000_000 }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 5"
    all: { hw_idx: [0..63, -1] }
    share: { of: { branches.from: { contains: spin.branch } }, is: ">= 80%" }

snapshot: shape
