about: A branch stack for user mode does not show where in the kernel an interrupt returned from.
requires: [branch_stack]

matrix:
  filter: [any, any_return]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [branch_stack], branch_sample_type: [$filter, user] }

workload:
  - call: { function: alpha, times: 200_000, depth: 2 }
  - repeat: { times: 2000, steps: [syscall: getppid] }

expect:
  - samples: cycles
    any: { branches.from: { contains: alpha.return } }
    none: { branches.from: { contains: kernel } }

snapshot: none
