about: On AMD, a fused branch is reported at the branch's own address, also if the event filters nothing.
requires: [branch_stack, zen]

events:
  cycles: { event: cycles, period: 200_003, sample: [ip, branch_stack], branch_sample_type: [any, user, kernel, hv] }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: cycles, ip: spin, branches.from: { contains: spin.branch } }
    count: ">= 5"
    # An interrupt can also leave the loop at its first instruction, and that entry leads into the kernel.
    none: { branches.0.from: spin.loop, branches.0.to: spin.loop }

snapshot: none
