about: With type_save, a branch stack tells conditional jumps, plain jumps, both kinds of call and returns apart.
requires: [branch_stack]

events:
  cycles: { event: "cycles:u", period: 200_003, sample: [branch_stack], branch_sample_type: [any, user, type_save] }

workload:
  - call: { function: alpha, times: 50_000, depth: 2 }

expect:
  - samples: cycles
    any: { branches.type: { all_of: [contains: 1, contains: 2, contains: 4, contains: 5, contains: 6] } }

snapshot: shape
