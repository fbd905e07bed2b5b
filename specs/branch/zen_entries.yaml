about: On AMD, every entry says whether the branch was predicted and whether it was speculative, and none is made up.
requires: [branch_stack, zen]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [ip, branch_stack], branch_sample_type: [any, user, hw_index] }

workload:
  - spin: { loops: 20_000_000 }

expect:
  - samples: { event: cycles, ip: spin, branches.from: { each: spin.branch }, branches.length: "> 0" }
    count: ">= 5"
    all: { hw_idx: 0, branches.length: "<= 16", branches.spec: { each: 1..3 }, branches.to: { each: spin.loop } }
    any: { branches.predicted: { contains: true } }
    none: { branches.0.predicted: true, branches.0.mispred: true }
  # The CPU fuses the loop's two instructions, and the driver moves the entry from the first one to the branch.
  - samples: cycles
    none: { branches.from: { contains: spin.loop } }

snapshot: none
