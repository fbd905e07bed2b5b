about: With any_call, a branch stack holds calls and no returns.
requires: [branch_stack]

events:
  cycles: { event: "cycles:u", period: 100_003, sample: [ip, branch_stack], branch_sample_type: [any_call, user] }

workload:
  - call: { function: alpha, times: 100_000, depth: 1 }

expect:
  - samples: { event: cycles, branches.to: { contains: alpha } }
    count: ">= 5"
  - samples: cycles
    none: { branches.from: { contains: alpha } } # its only branch is its return

snapshot: shape
