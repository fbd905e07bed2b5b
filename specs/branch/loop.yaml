about: A branch stack taken in a loop is full of the loop's own branch.
requires: [branch_stack]

events:
  cycles: { event: "cycles:u", period: 400_009, sample: [ip, branch_stack], branch_sample_type: [any, user] }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 10"
    share:
      of:
        branches.length: { all_of: ["> 0", multiple_of: 8] }
        branches.from: { each: spin.branch }
        branches.to: { each: spin.loop }
        branches.predicted: { contains: true }
        branches.abort: { each: false }
        branches.in_tx: { each: false }
      is: ">= 70%" # an interrupt leaves entries that the driver drops

snapshot: shape
